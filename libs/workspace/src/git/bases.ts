import { createHash } from 'node:crypto';
import { z } from 'zod';
import type { ObjectStore } from '../types';
import { GitError, RepositoryError } from './errors';
import type { Git } from './git';
import { type ObjectFormat, writeGitDir } from './git-dir';
import { gitlinkSchema, readGitlinks } from './gitlinks';
import { hasLfsRule } from './lfs';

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

/** The commits that runs start from, and their submodules': each one pack, with some history. */
export class Bases {
  constructor(private readonly store: ObjectStore) {}

  async find(base: string): Promise<BaseRecord | undefined> {
    const record = (await this.store.describe([keyOf(base)])).get(keyOf(base));
    return record === undefined ? undefined : baseRecord.parse(record);
  }

  async get(base: string): Promise<BaseRecord> {
    const record = await this.find(base);
    if (!record) throw new Error(`Commit ${base} is not in the store: it was never imported.`);
    return record;
  }

  async *pack(base: string): AsyncGenerator<Buffer> {
    for await (const { bytes } of this.store.read([keyOf(base)])) yield bytes;
  }

  async add(git: Git, base: string): Promise<BaseRecord> {
    const known = await this.find(base);
    if (known) return known;
    let reason = '';
    // A partial clone lacks the files of older commits, and fetching them would change it.
    for (const boundary of [() => historyBoundary(git, base), () => [base]]) {
      try {
        const [shallow, gitlinks, usesLfs] = await Promise.all([
          boundary(),
          readGitlinks(git, base),
          hasLfsRule(git, base),
        ]);
        const record = { shallow, isMadeUp: false, gitlinks, usesLfs };
        await this.put(git, base, record);
        return record;
      } catch (error) {
        if (!(error instanceof GitError)) throw error;
        reason = error.reason;
      }
    }
    throw new RepositoryError(
      'repo',
      `Some files of commit ${base} cannot be read. In a partial clone, check the whole commit out ` +
        `first or give the remote's URL; otherwise run "git fsck". Git said: ${reason}`,
    );
  }

  /** The same commit every time, but another for each repository, since a base names a cache. */
  async addEmpty(repo: string, format: ObjectFormat, scratchDir: string): Promise<string> {
    const date = '2000-01-01T00:00:00Z';
    const git = (await writeGitDir(scratchDir, { format })).with({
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

  private put(git: Git, base: string, record: BaseRecord): Promise<void> {
    const revisions = [...record.shallow.map((commit) => `--shallow ${commit}`), base];
    return this.store.put(keyOf(base), record, packOf(git, revisions));
  }
}

export function packOf(git: Git, revisions: string[]): AsyncGenerator<Buffer> {
  return git.stream(['pack-objects', '--revs', '--stdout', '--quiet', '--delta-base-offset'], {
    input: `${revisions.join('\n')}\n`,
  });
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
