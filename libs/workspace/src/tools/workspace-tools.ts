import type { Tool } from '@echelon/agent';
import type { Boundary } from '@echelon/domain';
import { bashTool, type BashOptions } from './bash';
import { editTool, readTool, writeTool } from './files';
import { globTool, grepTool } from './search';

export interface WorkspaceToolsOptions extends BashOptions {
  /** Left out, the file tools may write anywhere in the workspace. */
  boundary?: Boundary;
}

/**
 * An agent's tools on one workspace, which is opened only when one of them runs. Their definitions
 * start a cached prompt prefix, so they depend on nothing but `writable`.
 */
export function workspaceTools(options: WorkspaceToolsOptions): Tool[] {
  const { workspace, writable, boundary } = options;
  const fileTools: (typeof writeTool)[] = [
    readTool,
    globTool,
    grepTool,
    ...(writable ? [writeTool, editTool] : []),
  ];
  return [bashTool(options), ...fileTools.map((tool) => tool(workspace, boundary))];
}
