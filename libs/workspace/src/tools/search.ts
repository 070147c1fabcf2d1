/**
 * The SDK's search tools do the work. Neither can freeze the worker: glob patterns do not
 * backtrack, and regular expressions run in ripgrep or, without it, in a thread, for a minute at most.
 */
import { stat } from 'node:fs/promises';
import { ToolError } from '@anthropic-ai/sdk/lib/tools/ToolError';
import { betaGlobTool, betaGrepTool } from '@anthropic-ai/sdk/tools/agent-toolset/node';
import type { Tool } from '@echelon/agent';
import * as z from 'zod';
import { clipBytes, defineTool, fitLines, type OpenWorkspace } from './define-tool';
import { textWithoutNul, resolveInside } from './files';

/** Where the SDK stops, without saying so. */
const MAX_PATHS = 200;
/** One minified file must not fill the result. */
const MAX_LINE_BYTES = 500;

const input = z.strictObject({
  pattern: textWithoutNul.min(1),
  path: textWithoutNul
    .optional()
    .describe('Where to search, from the repository root. Default: all.'),
});

export function globTool(workspace: OpenWorkspace): Tool {
  return defineTool(workspace, {
    name: 'glob',
    description:
      'List the files that match a glob, such as "src/**/*.{ts,tsx}": at most 200, by their path ' +
      'from the repository root. Wildcards skip node_modules and names that start with a dot, ' +
      'so spell those out, as in ".github/**".',
    input,
    writes: false,
    async run({ pattern, path }, { workdir }) {
      await checkSearchable(workdir, path);
      const found = await betaGlobTool({ workdir }).run({ pattern, path });
      const paths = relativeLines(found, workdir).sort();
      return listing(paths, paths.length === MAX_PATHS);
    },
  });
}

export function grepTool(open: OpenWorkspace): Tool {
  return defineTool(open, {
    name: 'grep',
    description:
      'Search file contents for a case-sensitive regular expression, without look-around or ' +
      'back-references. Returns up to 30 KB of "path:line:text". Binary files are skipped, and ' +
      'hidden or git-ignored ones may be unless `path` names them. For context lines or other ' +
      'options, use `git grep` in bash.',
    input,
    writes: false,
    async run({ pattern, path }, { workdir, workspace, signal }) {
      await checkSearchable(workdir, path);
      const toolUse = { type: 'tool_use', id: 'grep', name: 'grep', input: {} } as const;
      const context = { toolUse, toolUseBlock: toolUse, signal };
      const found = await betaGrepTool({ workdir }).run({ pattern, path }, context);
      const lines = relativeLines(found, workdir).map((line) =>
        clipBytes(workspace.mask.hide(line), MAX_LINE_BYTES),
      );
      const isCut = lines.at(-1)?.startsWith('[output truncated') ?? false;
      // The line before that note may end in the middle of a secret.
      return listing(isCut ? lines.slice(0, -2) : lines, isCut);
    },
  });
}

/** ripgrep would wait on a named pipe, and glob would answer a typo with "no matches". */
async function checkSearchable(workdir: string, path: string | undefined): Promise<void> {
  if (!path) return;
  const found = await stat(await resolveInside(workdir, path)).catch(() => null);
  if (found?.isFile() || found?.isDirectory()) return;
  throw new ToolError(`There is no file or folder at ${path}. Correct it, or leave \`path\` out.`);
}

function relativeLines(result: unknown, workdir: string): string[] {
  const lines = z.string().parse(result).replace(/\n$/, '').split('\n');
  return lines.map((line) =>
    line.startsWith(`${workdir}/`) ? line.slice(workdir.length + 1) : line,
  );
}

function listing(lines: string[], isCut: boolean): string {
  const shown = fitLines(lines);
  const isWhole = !isCut && shown.length === lines.length;
  return shown.join('\n') + (isWhole ? '' : '\n[There may be more. Narrow the pattern or path.]');
}
