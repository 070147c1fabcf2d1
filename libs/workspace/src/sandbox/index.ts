export { Sandbox, type RunOptions, type SandboxOptions } from './sandbox';
export { gitInstall, sandboxInstall } from './diagnosis';
