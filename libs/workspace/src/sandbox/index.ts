export { Sandbox, type RunOptions, type SandboxOptions } from './sandbox';
export { quote } from './shell';
export { gitInstall, sandboxInstall } from './diagnosis';
