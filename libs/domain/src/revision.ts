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
   * this message and time, on top of what was delivered before.
   */
  onto?: { revision: Revision; message: string; at: number };
}

export interface Diffstat {
  /** Line counts are null for a binary file. */
  files: { path: string; added: number | null; removed: number | null }[];
  /** The totals cover every file, even where the list is cut short. */
  fileCount: number;
  added: number;
  removed: number;
}
