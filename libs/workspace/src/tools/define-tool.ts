import { realpath } from 'node:fs/promises';
import { ToolError } from '@anthropic-ai/sdk/lib/tools/ToolError';
import type { Tool } from '@echelon/agent';
import { toolInputOf } from '@echelon/domain';
import * as z from 'zod';
import type { ProjectWorkspace } from '../setup';

export const MAX_RESULT_BYTES = 30_000;

export type ToolWorkspace = Pick<
  ProjectWorkspace,
  'dir' | 'mask' | 'prepareForAgent' | 'run' | 'claim' | 'findLeaks' | 'leakWarning'
>;

export type OpenWorkspace = () => Promise<ToolWorkspace>;

export interface Call {
  /** The workspace's real path. */
  workdir: string;
  workspace: ToolWorkspace;
  signal: AbortSignal;
}

interface Definition<Input> {
  name: string;
  description: string;
  input: z.ZodType<Input>;
  writes: boolean;
  /** Throws a ToolError for what the model can put right. */
  run(input: Input, call: Call): Promise<string>;
}

export function defineTool<Input>(open: OpenWorkspace, definition: Definition<Input>): Tool {
  const { name, description, writes } = definition;
  return {
    name,
    description,
    inputSchema: toolInputOf(definition.input),
    writes,
    async run(input, signal) {
      signal.throwIfAborted();
      const parsed = definition.input.safeParse(input);
      if (!parsed.success) {
        return failure(`Invalid input for ${name}:\n${z.prettifyError(parsed.error)}`);
      }
      const workspace = await open();
      const workdir = await realpath(workspace.dir);
      let result: { text: string; isError: boolean };
      try {
        const text = await definition.run(parsed.data, { workdir, workspace, signal });
        result = { text: workspace.mask.hide(text), isError: false };
      } catch (error) {
        signal.throwIfAborted();
        if (!(error instanceof ToolError)) throw error;
        // Told of a full disk, a model would work around it, or give the work up.
        if ((error.cause as { errno?: unknown } | undefined)?.errno === 'ENOSPC') throw error;
        result = failure(workspace.mask.hide(withoutWorkdir(error.message, workdir)));
      }
      const leaks = writes ? await workspace.findLeaks() : [];
      if (leaks.length === 0) return result;
      return { ...result, text: `${result.text}\n[${workspace.leakWarning}]` };
    },
  };
}

/** A conversation may resume in another folder, where a remembered absolute path would be wrong. */
export function withoutWorkdir(text: string, workdir: string): string {
  return text.replace(new RegExp(`${RegExp.escape(workdir)}(?![\\w-]|\\.\\w)`, 'g'), '.');
}

/** The leading lines that fit in a result. Of a first line that is too long, its start. */
export function fitLines(lines: string[]): string[] {
  let bytes = 0;
  const over = lines.findIndex((line) => (bytes += Buffer.byteLength(line) + 1) > MAX_RESULT_BYTES);
  if (over === -1) return lines;
  return over > 0 ? lines.slice(0, over) : [clipBytes(lines[0] ?? '', MAX_RESULT_BYTES)];
}

export function clipBytes(text: string, maxBytes: number): string {
  if (Buffer.byteLength(text) <= maxBytes) return text;
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(maxBytes));
  return `${text.slice(0, read)} [cut]`;
}

/** An error can quote the model's input, which has no bound. */
function failure(text: string): { text: string; isError: boolean } {
  return { text: clipBytes(text, MAX_RESULT_BYTES + 1000), isError: true };
}
