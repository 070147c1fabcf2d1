/** A path as git has it, one character for each byte, since a file name need not be UTF-8. */
export type RawPath = string;

export function displayPath(path: RawPath): string {
  return Buffer.from(path, 'latin1').toString();
}

export function pathOnDisk(dir: string, path: RawPath): Buffer {
  return Buffer.concat([Buffer.from(`${dir}/`), Buffer.from(path, 'latin1')]);
}

/** In git's C-style quotes, as plain ASCII. */
export function quotePath(path: RawPath): string {
  const octal = (byte: string): string => `\\${byte.charCodeAt(0).toString(8).padStart(3, '0')}`;
  return `"${path.replace(/[^ -~]|["\\]/g, octal)}"`;
}

/** `a/b/c` lies in `a` and `a/b`. */
export function foldersOf(path: string): string[] {
  const folders: string[] = [];
  for (let end = path.indexOf('/'); end !== -1; end = path.indexOf('/', end + 1)) {
    folders.push(path.slice(0, end));
  }
  return folders;
}

const IGNORED_BY_HFS = /[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]/g;
const DOT_GIT = /(^|[/\\])(\.git|git~1)[. ]*($|[/\\:])/i;
const DOT_GITMODULES = /(^|[/\\])(\.gitmodules|gitmod~[1-4]|gi7eba~\d)[. ]*($|[/:])/i;

/** Git checks out nothing that some file system would take for one of git's own files. */
export function isRefusedByGit(path: RawPath, isSymlink: boolean): boolean {
  const name = displayPath(path).replace(IGNORED_BY_HFS, '');
  return DOT_GIT.test(name) || (isSymlink && DOT_GITMODULES.test(name));
}
