import type { ImportedRepository, ObjectStore } from '../types';
import { Bases, HISTORY_COMMITS } from './bases';
import { isolatedGit } from './environment';
import { GitError, RepositoryError } from './errors';
import { findLocalStart } from './local-start';
import { claimProcessFolder } from './process-folder';
import { listedCommit, RemoteRepository } from './remote-repository';
import { checkRef, parseSource, type Remote } from './source';

/** Brings a user's repository into the store, and leaves it exactly as it was. */
export class Repositories {
  private readonly dir: string;
  private readonly bases: Bases;

  constructor(options: { dir: string; store: ObjectStore }) {
    this.dir = options.dir;
    this.bases = new Bases(options.store);
  }

  async import({
    repo,
    ref = 'HEAD',
  }: {
    repo: string;
    ref?: string;
  }): Promise<ImportedRepository> {
    const source = parseSource(repo);
    return source.kind === 'local'
      ? this.importLocal(source.path, ref)
      : this.importRemote(source, ref);
  }

  /** A new repository, for a run that names none. Doing it twice is harmless. */
  async createEmpty(path: string): Promise<void> {
    try {
      await isolatedGit().bytes(['init', '--quiet', '--initial-branch=main', '--', path]);
    } catch (error) {
      if (!(error instanceof GitError)) throw error;
      throw new RepositoryError(
        'repo',
        `Cannot create a repository at ${path}. Make its parent folder writable, or name a ` +
          `repository. Git said: ${error.reason}`,
      );
    }
  }

  private async importLocal(path: string, ref: string): Promise<ImportedRepository> {
    const { repository, commit, currentBranch } = await findLocalStart(path, ref);
    const repo = repository.top;
    const [hasEdits] = await Promise.all([
      repository.hasUncommittedEdits(),
      commit !== null && this.bases.add(repository.git, commit),
    ]);
    const base =
      commit ?? (await this.inScratch((dir) => this.bases.addEmpty(repo, repository.format, dir)));

    const notices = [
      hasEdits &&
        `${repo} has uncommitted edits. They are not included: commit them if they matter.`,
      hasEdits === null && `Could not check ${repo} for uncommitted edits. Any are not included.`,
      repository.isSubfolder && `${path} lies inside ${repo}. The run works on all of ${repo}.`,
    ].filter((notice) => typeof notice === 'string');
    return { repo, isLocal: true, ref: ref === 'HEAD' ? currentBranch : ref, base, notices };
  }

  private async importRemote(remote: Remote, ref: string): Promise<ImportedRepository> {
    checkRef(ref);
    const repository = new RemoteRepository(remote);
    const refs = await repository.list();
    const { format } = refs;

    let base = listedCommit(refs, ref);
    if (base === undefined || !(await this.bases.find(base))) {
      base = await this.inScratch(async (gitDir) => {
        if (refs.commits.size === 0 && ref === 'HEAD') {
          return this.bases.addEmpty(remote.url, format, gitDir);
        }
        const fetched = await repository.fetch(ref, { gitDir, format, depth: HISTORY_COMMITS });
        await this.bases.add(fetched.git, fetched.commit);
        return fetched.commit;
      });
    }
    const name = ref === 'HEAD' ? refs.defaultBranch : ref;
    return { repo: remote.url, isLocal: false, ref: name, base, notices: [] };
  }

  private async inScratch<T>(work: (dir: string) => Promise<T>): Promise<T> {
    const folder = await claimProcessFolder(this.dir);
    try {
      return await work(folder.path);
    } finally {
      await folder.remove();
    }
  }
}
