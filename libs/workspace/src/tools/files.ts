import { type Boundary } from '@echelon/domain';
/**
 * The SDK's file tools do the work: they follow no link out of the workspace, and open nothing but
 * regular files. This adds paging, and keeps them out of `.git` and within a boundary.
 */
import { relative } from 'node:path';
import { ToolError } from '@anthropic-ai/sdk/lib/tools/ToolError';
import {
  betaEditTool,
  betaReadTool,
  betaWriteTool,
  resolvePath,
} from '@anthropic-ai/sdk/tools/agent-toolset/node';
import type { Tool } from '@echelon/agent';
import * as z from 'zod';
import { checkWithin } from './boundary';
import { defineTool, fitLines, type OpenWorkspace } from './define-tool';

/** The most that is loaded into memory. */
const maxFileBytes = 8 * 1024 * 1024;

export const textWithoutNul = z.string().refine((path) => !path.includes('\0'), 'Remove the NUL.');

const filePath = textWithoutNul.min(1).describe('Relative to the repository root.');

const readInput = z.strictObject({
  file_path: filePath,
  view_range: z
    .array(z.number().multipleOf(1))
    .length(2)
    .optional()
    .describe('[first line, last line], counted from 1. A last line of -1 means the end.'),
});

export function readTool(open: OpenWorkspace): Tool {
  return defineTool(open, {
    name: 'read',
    description:
      'Read a UTF-8 text file of the repository, exactly as it is, without line numbers. Returns ' +
      'up to 30 KB and says where to continue. For a large file, grep first and read only the ' +
      'lines you need.',
    input: readInput,
    writes: false,
    async run(input, { workdir, workspace }) {
      const text = await betaReadTool({ workdir, maxFileBytes }).run(input);
      if (typeof text !== 'string') {
        throw new ToolError(
          `read: ${input.file_path} is an image or a PDF. Only text can be read.`,
        );
      }
      if (text === '') return input.view_range ? '(no text in that range)' : '(empty file)';

      const lines = workspace.mask.hide(text).split('\n');
      const shown = fitLines(lines);
      if (shown.length === lines.length) return shown.join('\n');
      const [first = 1, last = -1] = input.view_range ?? [];
      const next = Math.max(first, 1) + shown.length;
      return `${shown.join('\n')}\n[Cut at 30 KB. Continue with view_range [${next}, ${last}].]`;
    },
  });
}

const writeInput = z.strictObject({ file_path: filePath, content: z.string() });

export function writeTool(open: OpenWorkspace, boundary?: Boundary): Tool {
  return defineTool(open, {
    name: 'write',
    description:
      'Create a text file, or replace all of one. Missing folders are created, and an existing ' +
      'file keeps its mode. To change part of a file, use edit. To delete, move or chmod, use bash.',
    input: writeInput,
    writes: true,
    async run({ file_path, content }, { workdir, workspace }) {
      const path = await writablePath(workdir, file_path, boundary);
      await betaWriteTool({ workdir }).run({ file_path: path, content });
      workspace.claim(path);
      return `Wrote ${Buffer.byteLength(content)} bytes to ${path}.`;
    },
  });
}

const editInput = z.strictObject({
  file_path: filePath,
  old_string: z.string().min(1),
  new_string: z.string(),
  replace_all: z.boolean().optional(),
});

export function editTool(open: OpenWorkspace, boundary?: Boundary): Tool {
  return defineTool(open, {
    name: 'edit',
    description:
      'Replace text in a file. old_string must match exactly, whitespace included, and only ' +
      'once unless replace_all is set. Quote just enough to make it unique. A successful edit ' +
      'needs no reading back.',
    input: editInput,
    writes: true,
    async run(input, { workdir, workspace }) {
      const file_path = await writablePath(workdir, input.file_path, boundary);
      try {
        const report = await betaEditTool({ workdir, maxFileBytes }).run({ ...input, file_path });
        workspace.claim(file_path);
        return z.string().parse(report);
      } catch (error) {
        throw error instanceof ToolError ? new ToolError(withAdvice(error.message)) : error;
      }
    },
  });
}

function withAdvice(message: string): string {
  if (message.includes('old_string not found')) {
    return `${message}. Read that part again and copy it exactly, with its whitespace.`;
  }
  if (message.includes('must be unique')) {
    return `${message}. Quote more of the surrounding lines, or set replace_all.`;
  }
  return message;
}

/** Where the path really leads, from the repository root. */
async function writablePath(workdir: string, path: string, boundary?: Boundary): Promise<string> {
  const real = relative(workdir, await resolveInside(workdir, path));
  if (/(^|\/)\.git(\/|$)/i.test(real)) {
    throw new ToolError(`${path} belongs to git, which is read-only. Change working files only.`);
  }
  if (boundary) checkWithin(boundary, real || '.');
  return real || '.';
}

export async function resolveInside(workdir: string, path: string): Promise<string> {
  return resolvePath({ workdir }, path).catch((error: unknown) => {
    if (!(error instanceof ToolError)) throw error;
    const reason = error.message.replace('resolvePath: ', '');
    throw new ToolError(`${reason}. Give a path inside the repository, relative to its root.`);
  });
}
