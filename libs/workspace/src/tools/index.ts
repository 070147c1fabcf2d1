export { workspaceTools, type WorkspaceToolsOptions } from './workspace-tools';
