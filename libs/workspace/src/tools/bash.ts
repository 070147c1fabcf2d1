import { ToolError } from '@anthropic-ai/sdk/lib/tools/ToolError';
import type { Tool } from '@echelon/agent';
import * as z from 'zod';
import { defineTool, MAX_RESULT_BYTES, withoutWorkdir, type OpenWorkspace } from './define-tool';

export interface BashOptions {
  workspace: OpenWorkspace;
  writable: boolean;
  /** The longest that one command may run. */
  timeoutMs: number;
}

const describe = (writable: boolean): string =>
  [
    'Run a bash command and get its output (stdout and stderr together) and exit code.',
    'Each call is a fresh shell at the repository root, whose path is shown as ".". No variable, ' +
      '`cd` or background process outlives the call, so chain dependent steps, and start a ' +
      'server and use it in the same call. There is no stdin or terminal.',
    writable
      ? 'Only files in the repository persist. Put scratch files in $TMPDIR, which is ' +
        'emptied after each call, and keep nothing in $HOME.'
      : 'The repository is read-only. To run something that writes, copy what it needs to ' +
        '$TMPDIR, which is emptied after each call.',
    'Git is read-only: status, diff, log, show and archive work; add, commit, checkout, restore and ' +
      'stash do not. Commits are made for you.',
    'The network is closed, apart from hosts that the operator has allowed: usually the public ' +
      'package registries. If a host is refused, retrying will not help.',
    'Past 30 KB only the start and end of the output are kept, so prefer quiet flags and narrow ' +
      'commands.',
  ].join('\n');

const bashInput = z.strictObject({
  command: z.string().min(1),
  timeout_seconds: z
    .number()
    .positive()
    .optional()
    .describe("Set it for a command that might hang. Defaults to the operator's maximum."),
});

export function bashTool({ workspace: open, writable, timeoutMs: limitMs }: BashOptions): Tool {
  return defineTool(open, {
    name: 'bash',
    description: describe(writable),
    input: bashInput,
    writes: writable,
    async run({ command, timeout_seconds = Infinity }, { workdir, workspace, signal }) {
      const timeoutMs = Math.min(Math.ceil(timeout_seconds * 1000), limitMs);
      const trouble = await workspace.prepareForAgent(signal);
      const { exitCode, timedOut, output } = await workspace.run(command, {
        writable,
        timeoutMs,
        maxOutputBytes: MAX_RESULT_BYTES,
        signal,
      });

      const shown =
        (trouble === null ? '' : `[${trouble}]\n`) +
        (withoutWorkdir(output, workdir).replace(/\n$/, '') || '(no output)');
      if (exitCode === 0) return `${shown}\n[exit code 0]`;
      if (exitCode !== null) throw new ToolError(`${shown}\n[exit code ${exitCode}]`);
      if (!timedOut) throw new ToolError(`${shown}\n[killed by a signal]`);
      const advice =
        timeoutMs < limitMs
          ? `If it needs longer, raise timeout_seconds, up to ${limitMs / 1000}`
          : 'That is the maximum: run a smaller part, and nothing that waits or watches';
      throw new ToolError(`${shown}\n[timed out after ${timeoutMs / 1000} s. ${advice}.]`);
    },
  });
}
