export { Sandbox, type RunOptions, type SandboxOptions } from './sandbox';
export { isWithin } from './paths';
export { quote } from './shell';
export { gitInstall, sandboxInstall } from './diagnosis';
