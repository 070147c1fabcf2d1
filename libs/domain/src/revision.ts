import * as z from 'zod';

/** Names a stored delta: each changed path with its old and new blob, and a commit message. */
export type ChangeId = string;

/** A commit, said as a recipe. Every worker builds the very same commit from it. */
export interface Revision {
  /** The imported commit that the run started from. */
  base: string;
  /** Applied in this order, one commit each. */
  changes: ChangeId[];
  /**
   * For a run that was reopened. The tree is still `base` plus `changes`, but it is one commit, with
   * this message and time, on top of what was delivered before. A note is made even if it changes no
   * file.
   */
  onto?: { revision: Revision; message: string; at: number; isNote?: true };
}

const lineCount = z.int().nullable().describe('Null for a binary file.');

export const diffstatSchema = z.object({
  files: z.array(z.object({ path: z.string(), added: lineCount, removed: lineCount })),
  fileCount: z.int().describe('The totals cover every file, even where the list is cut short.'),
  added: z.int(),
  removed: z.int(),
});
export type Diffstat = z.infer<typeof diffstatSchema>;

export const diffSchema = z.object({
  from: z.string(),
  to: z.string(),
  patch: z.string(),
  truncated: z.boolean(),
  stat: diffstatSchema,
});
export type Diff = z.infer<typeof diffSchema>;

export function commitMessageOf(subject: string, ...paragraphs: string[]): string {
  return [subject.replace(/\s+/g, ' '), ...paragraphs].join('\n\n');
}
