export type { Boundary } from './boundary';
export { workspaceTools, type WorkspaceToolsOptions } from './workspace-tools';
