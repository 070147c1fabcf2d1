// react-diff-view misreads a name with a space, and cannot tell that a binary or empty file is new
// or deleted. So git's headers are read here, and only the hunks are left to it.

export interface ChangedFile {
  path: string;
  /** Null unless it was renamed. */
  oldPath: string | null;
  change: 'new' | 'deleted' | null;
  /** Its part of the patch. */
  text: string;
}

export function filesOf(patch: string): ChangedFile[] {
  return patch
    .split(/(?<=\n)(?=diff --git )/)
    .filter((text) => text !== '')
    .map((text) => {
      const headers = text.split('\n@@', 1)[0]!.split('\n');
      const header = (name: string): string | null =>
        headers.find((line) => line.startsWith(`${name} `))?.slice(name.length + 1) ?? null;
      // Unless the file was renamed, this is "a/PATH b/PATH".
      const both = header('diff --git') ?? '';
      return {
        path: header('rename to') ?? both.slice(0, (both.length - 1) / 2).replace('a/', ''),
        oldPath: header('rename from'),
        change: header('new file') ? 'new' : header('deleted file') ? 'deleted' : null,
        text,
      };
    });
}
