import { createHash } from 'node:crypto';
import type { ChangeId, Revision } from '@echelon/domain';
import { LRUCache } from 'lru-cache';
import { type Change, type Changes, commitMessage } from './changes';
import { AUTHOR } from './environment';
import { ChangeConflictError } from './errors';
import { deletionsFirst, type FileTree } from './file-tree';
import type { Git } from './git';
import { displayPath, quotePath } from './paths';

export interface Snapshot {
  commit: string;
  tree: FileTree;
}

/** A change, and a name for the sequence of changes that ends with it. */
interface Link {
  change: Change;
  prefix: string;
}

const MAX_REMEMBERED = 20_000;
const BRANCH = 'refs/heads/replay';

/**
 * Builds commits from changes on one base. Conflicts are found in memory, and one `git fast-import`
 * then writes whatever is new. It moves no ref, so any number can run at once.
 */
export class Replay {
  /** A rough measure of the disk that replaying has taken. */
  writtenBytes = 0;

  private readonly commits = new LRUCache<string, string>({ max: MAX_REMEMBERED });
  private readonly loaded = new LRUCache<ChangeId, true>({ max: MAX_REMEMBERED });
  private readonly building = new Map<string, Promise<string>>();

  constructor(
    private readonly git: Git,
    private readonly base: Snapshot,
    private readonly changes: Changes,
  ) {}

  async snapshot({ base, changes, onto }: Revision): Promise<Snapshot> {
    if (base !== this.base.commit) {
      throw new Error(`A revision of ${this.base.commit} cannot go onto another base, ${base}.`);
    }
    const replayed = await this.apply(changes);
    if (!onto) return replayed;
    return { ...replayed, commit: await this.commitOnto(onto, replayed.commit) };
  }

  /** One commit with the files of `filesOf`. Its time is given, so every worker gets the same id. */
  private async commitOnto(onto: NonNullable<Revision['onto']>, filesOf: string): Promise<string> {
    const parent = (await this.snapshot(onto.revision)).commit;
    const date = `@${Math.floor(onto.at / 1000)} +0000`;
    const input = commitMessage(onto.message);
    const key = hashOf(`${parent} ${filesOf} ${date} ${input}`);

    const known = this.commits.get(key);
    if (known) return known;

    const [before, tree = ''] = await this.git.lines([
      'rev-parse',
      `${parent}^{tree}`,
      `${filesOf}^{tree}`,
    ]);
    // Work that was done again and came out the same adds no empty commit.
    const commit =
      tree === before && !onto.isNote
        ? parent
        : await this.git
            .with({ GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date })
            .line(['commit-tree', '-p', parent, tree], { input });
    this.commits.set(key, commit);
    return commit;
  }

  private async apply(ids: ChangeId[]): Promise<Snapshot> {
    const tree = this.base.tree.fork();
    const chain: Link[] = [];
    let prefix = '';
    for (const change of await this.changes.get(ids)) {
      if (change.edits.length === 0) continue;
      const conflicts = tree.apply(change.edits).map(({ path }) => displayPath(path));
      if (conflicts.length > 0) throw new ChangeConflictError(change.id, conflicts);
      prefix = hashOf(`${prefix} ${change.id}`);
      chain.push({ change, prefix });
    }

    let commit = this.building.get(prefix);
    if (!commit) {
      commit = this.build(chain).finally(() => this.building.delete(prefix));
      this.building.set(prefix, commit);
    }
    return { commit: await commit, tree };
  }

  private async build(chain: Link[]): Promise<string> {
    const known = chain.findLastIndex(({ prefix }) => this.commits.has(prefix));
    const parent = this.commits.get(chain[known]?.prefix ?? '') ?? this.base.commit;
    const fresh = chain.slice(known + 1);
    if (fresh.length === 0) return parent;

    const changes = fresh.map(({ change }) => change);
    const commits = await this.git.lines(['fast-import', '--quiet', '--done'], {
      input: this.commands(parent, changes),
    });
    fresh.forEach(({ change, prefix }, index) => {
      this.commits.set(prefix, commits[index]);
      this.loaded.set(change.id, true);
    });
    return commits.at(-1) ?? parent;
  }

  private async *commands(parent: string, changes: Change[]): AsyncGenerator<Buffer> {
    const unloaded = new Set(changes.map(({ id }) => id).filter((id) => !this.loaded.has(id)));
    for await (const bytes of this.changes.importCommands([...unloaded])) {
      this.writtenBytes += bytes.length;
      yield bytes;
    }
    yield Buffer.from(`reset ${BRANCH}\nfrom ${parent}\n\n`);
    for (const change of changes) {
      this.writtenBytes += approximateCommitBytes(change);
      yield Buffer.from(commitCommands(change));
    }
    // A branch that ends up empty is not written.
    yield Buffer.from(`reset ${BRANCH}\n\ndone\n`);
  }
}

const hashOf = (text: string): string => createHash('sha256').update(text).digest('base64');

/** Everything in the commit comes from the record, so every worker gets the same id. */
function commitCommands({ message, time, edits }: Change): string {
  const signature = `${AUTHOR.name} <${AUTHOR.email}> ${time} +0000`;
  return [
    `commit ${BRANCH}`,
    'mark :1',
    `author ${signature}`,
    `committer ${signature}`,
    `data ${Buffer.byteLength(message)}`,
    message,
    ...deletionsFirst(edits).map(({ path, new: version }) =>
      version ? `M ${version.mode} ${version.blob} ${quotePath(path)}` : `D ${quotePath(path)}`,
    ),
    '',
    'get-mark :1\n',
  ].join('\n');
}

/** A disk block each for the commit, a few trees and every file. */
function approximateCommitBytes({ edits }: Change): number {
  return (edits.length + 3) * 4096;
}
