import { createHash } from 'node:crypto';
import * as z from 'zod';
import type { ObjectStore } from '../types';
import { GitError, RepositoryError } from './errors';
import type { Git } from './git';
import { type ObjectFormat, writeGitDir } from './git-dir';
import { gitlinkSchema, readGitlinks } from './gitlinks';
import { hasLfsRule } from './import/lfs';
import { atMost, TooLargeError } from './import/size-limit';

export const HISTORY_COMMITS = 50;

const baseRecord = z.object({
  /** The commits whose parents were left out. */
  shallow: z.array(z.string()),
  /** Echelon made this commit for a repository that had none, so it travels with the result. */
  isMadeUp: z.boolean(),
  gitlinks: z.array(gitlinkSchema),
  usesLfs: z.boolean(),
});
export type BaseRecord = z.infer<typeof baseRecord>;

const keyOf = (base: string): string => `base/${base}`;

/** Takes in the commits that runs start from, and their submodules': each with some history. */
export abstract class BaseKeeper {
  constructor(readonly maxBytes = Infinity) {}

  /** Undefined if it has yet to be added. */
  abstract find(base: string): Promise<BaseRecord | undefined>;

  protected abstract put(git: Git, base: string, record: BaseRecord): Promise<void>;

  async get(base: string): Promise<BaseRecord> {
    const record = await this.find(base);
    if (!record) throw new Error(`Commit ${base} is not in the store: it was never imported.`);
    return record;
  }

  async add(git: Git, base: string): Promise<BaseRecord> {
    const known = await this.find(base);
    if (known) return known;
    let refusal: RepositoryError | undefined;
    // Older commits may be too much, or lack their files in a partial clone, which must not change.
    for (const boundary of [() => historyBoundary(git, base), () => [base]]) {
      try {
        const [shallow, gitlinks, usesLfs, bytesOnDisk] = await Promise.all([
          boundary(),
          readGitlinks(git, base),
          hasLfsRule(git, base),
          git.line(['rev-list', '--disk-usage', '--objects', '--max-count=1', base, '--']),
        ]);
        // Known at once, whereas packing it could take minutes.
        if (Number(bytesOnDisk) > this.maxBytes) throw new TooLargeError(this.maxBytes);
        const record = { shallow, isMadeUp: false, gitlinks, usesLfs };
        await this.put(git, base, record);
        return record;
      } catch (error) {
        if (!(error instanceof GitError || error instanceof TooLargeError)) throw error;
        refusal = error instanceof GitError ? unreadable(base, error) : error;
      }
    }
    throw refusal!;
  }

  /** The same commit every time, but another for each repository, since a base names a cache. */
  async addEmpty(repo: string, format: ObjectFormat, scratchDir: string): Promise<string> {
    const date = '2000-01-01T00:00:00Z';
    const git = writeGitDir(scratchDir, { format }).with({
      GIT_AUTHOR_DATE: date,
      GIT_COMMITTER_DATE: date,
    });
    const id = createHash('sha256').update(repo).digest('hex').slice(0, 16);
    const base = await git.line(['commit-tree', await git.line(['mktree'])], {
      input: `Start the repository\n\nEchelon-Repository: ${id}\n`,
    });
    await this.put(git, base, { shallow: [], isMadeUp: true, gitlinks: [], usesLfs: false });
    return base;
  }
}

/** Keeps each in the store, as one pack. */
export class Bases extends BaseKeeper {
  constructor(
    private readonly store: ObjectStore,
    maxBytes?: number,
  ) {
    super(maxBytes);
  }

  async find(base: string): Promise<BaseRecord | undefined> {
    return (await this.findAll([base])).get(base);
  }

  async findAll(bases: string[]): Promise<Map<string, BaseRecord>> {
    const records = await this.store.describe(bases.map(keyOf));
    const found = bases.filter((base) => records.has(keyOf(base)));
    return new Map(found.map((base) => [base, baseRecord.parse(records.get(keyOf(base)))]));
  }

  async *pack(base: string): AsyncGenerator<Buffer> {
    for await (const { bytes } of this.store.read([keyOf(base)])) yield bytes;
  }

  protected put(git: Git, base: string, record: BaseRecord): Promise<void> {
    const pack = packOf(git, [...cutAt(record.shallow), base]);
    return this.store.put(keyOf(base), record, atMost(this.maxBytes, pack));
  }
}

export function packOf(
  git: Git,
  revisions: string[],
  flags: string[] = [],
): AsyncGenerator<Buffer> {
  // Git's usual search for deltas takes up to twice as long, for a pack at most a twentieth smaller.
  const deltas = ['--delta-base-offset', '--window=2'];
  const args = ['pack-objects', '--revs', '--stdout', '--quiet', ...deltas, ...flags];
  return git.stream(args, { input: `${revisions.join('\n')}\n` });
}

/** Revisions for `packOf` that leave out the parents of these commits. */
export function cutAt(shallow: string[]): string[] {
  return shallow.map((commit) => `--shallow ${commit}`);
}

function unreadable(base: string, { reason }: GitError): RepositoryError {
  return new RepositoryError(
    'repo',
    `Some files of commit ${base} cannot be read. In a partial clone, check the whole commit out ` +
      `first or give the remote's URL; otherwise run "git fsck". Git said: ${reason}`,
  );
}

/** The parents just past the recent commits, and the ends of a history that is shallow already. */
async function historyBoundary(git: Git, base: string): Promise<string[]> {
  const count = `--max-count=${HISTORY_COMMITS - 1}`;
  const lines = await git.lines(['rev-list', '--parents', count, base, '--']);
  const recent = new Map(
    lines.map((line) => line.split(' ')).map(([commit = '', ...parents]) => [commit, parents]),
  );
  const boundary = [...recent].flatMap(([commit, parents]) =>
    parents.length === 0 ? [commit] : parents.filter((parent) => !recent.has(parent)),
  );
  return [...new Set(boundary)];
}
