import type { Git } from './git';
import { foldersOf, type RawPath } from './paths';

export const MODES = {
  file: '100644',
  executable: '100755',
  symlink: '120000',
  gitlink: '160000',
} as const;

export interface FileVersion {
  mode: string;
  blob: string;
}

/** Null on the side where the file does not exist. */
export interface Edit {
  path: RawPath;
  old: FileVersion | null;
  new: FileVersion | null;
}

/** The files of a commit, in memory. A fork holds only its differences, so it is cheap. */
export class FileTree {
  private readonly files = new Map<RawPath, FileVersion | null>();
  private readonly fileCounts = new Map<RawPath, number>();

  private constructor(private readonly parent?: FileTree) {}

  static empty(): FileTree {
    return new FileTree();
  }

  static async read(git: Git, commit: string): Promise<FileTree> {
    const tree = new FileTree();
    for (const record of await git.records(['ls-tree', '-r', '-z', commit])) {
      const tab = record.indexOf('\t');
      const [mode = '', , blob = ''] = record.slice(0, tab).split(' ');
      tree.set(record.slice(tab + 1), { mode, blob });
    }
    return tree;
  }

  fork(): FileTree {
    return new FileTree(this);
  }

  get(path: RawPath): FileVersion | null {
    const own = this.files.get(path);
    return own === undefined ? (this.parent?.get(path) ?? null) : own;
  }

  isFolder(path: RawPath): boolean {
    return this.fileCount(path) > 0;
  }

  paths(): RawPath[] {
    const known = new Set([...(this.parent?.paths() ?? []), ...this.files.keys()]);
    return [...known].filter((path) => this.get(path));
  }

  /** The paths at which two trees may differ. Forks of one tree cost only their own edits. */
  pathsApartFrom(other: FileTree): RawPath[] {
    const areSiblings = this.parent !== undefined && this.parent === other.parent;
    const pathsOf = (tree: FileTree): RawPath[] =>
      areSiblings ? [...tree.files.keys()] : tree.paths();
    return [...new Set([this, other].flatMap(pathsOf))].sort();
  }

  /** Applies the edits that fit, and returns those that do not. */
  apply(edits: Edit[]): Edit[] {
    const misfits: Edit[] = [];
    for (const edit of deletionsFirst(edits)) {
      if (this.fits(edit)) this.set(edit.path, edit.new);
      else misfits.push(edit);
    }
    return misfits;
  }

  private fits({ path, old }: Edit): boolean {
    if (!isSameVersion(this.get(path), old)) return false;
    return old !== null || !(this.isFolder(path) || foldersOf(path).some((at) => this.get(at)));
  }

  private set(path: RawPath, version: FileVersion | null): void {
    const gained = Number(version !== null) - Number(this.get(path) !== null);
    this.files.set(path, version);
    if (gained === 0) return;
    for (const folder of foldersOf(path)) {
      this.fileCounts.set(folder, this.fileCount(folder) + gained);
    }
  }

  private fileCount(folder: RawPath): number {
    return this.fileCounts.get(folder) ?? this.parent?.fileCount(folder) ?? 0;
  }
}

export function isSameVersion(a: FileVersion | null, b: FileVersion | null): boolean {
  return a?.mode === b?.mode && a?.blob === b?.blob;
}

/** Deletions make the room for a file that becomes a folder, or the reverse. */
export function deletionsFirst(edits: Edit[]): Edit[] {
  return [...edits.filter((edit) => !edit.new), ...edits.filter((edit) => edit.new)];
}
