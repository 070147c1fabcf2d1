import type { Tool } from '@echelon/agent';
import { bashTool, type BashOptions } from './bash';
import { editTool, readTool, writeTool } from './files';
import { globTool, grepTool } from './search';

export type WorkspaceToolsOptions = BashOptions;

/**
 * An agent's tools on one workspace, which is opened only when one of them runs. Their definitions
 * start a cached prompt prefix, so they depend on nothing but `writable`.
 */
export function workspaceTools(options: WorkspaceToolsOptions): Tool[] {
  const { workspace, writable } = options;
  const fileTools = [readTool, globTool, grepTool, ...(writable ? [writeTool, editTool] : [])];
  return [bashTool(options), ...fileTools.map((tool) => tool(workspace))];
}
