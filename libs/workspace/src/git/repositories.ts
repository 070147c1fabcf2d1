import type { RepositoryAccess } from '@echelon/domain';
import type { ImportedRepository, ObjectStore } from '../types';
import { Bases, HISTORY_COMMITS } from './bases';
import type { Credentials } from './credentials';
import { operatorGit } from './environment';
import { nullIfRefused } from './errors';
import type { LocalRepository } from './local-repository';
import { findLocalStart } from './local-start';
import { noticesOf } from './notices';
import { inProcessFolder } from './process-folder';
import { listedCommit, RemoteRepository } from './remote-repository';
import { Roots } from './roots';
import { checkRef, parseSource, type Remote, type Source } from './source';
import { importSubmodules, type Places, type SubmoduleReport } from './submodule-import';
import { parseAddress } from './submodule-source';

/** Brings a user's repository into the store, and leaves it exactly as it was. */
export class Repositories {
  private readonly dir: string;
  private readonly bases: Bases;
  private readonly roots: Roots;
  private readonly credentials: Credentials;

  constructor(options: { dir: string; store: ObjectStore; access?: RepositoryAccess }) {
    this.dir = options.dir;
    this.bases = new Bases(options.store);
    this.roots = new Roots(options.access?.allowedRoots ?? null);
    this.credentials = options.access?.credentials ?? new Map<never, never>();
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

  /** A first commit for a run that names no repository, where no folder could take its branch. */
  async importNothing(runId: string): Promise<ImportedRepository> {
    const base = await inProcessFolder(this.dir, (dir) => this.bases.addEmpty(runId, 'sha1', dir));
    return { repo: 'a new repository', isLocal: false, ref: 'main', base, notices: [] };
  }

  private async importLocal(path: string, ref: string): Promise<ImportedRepository> {
    const { repository, commit, currentBranch } = await findLocalStart(path, ref, this.roots);
    const repo = repository.top;
    const [hasEdits] = await Promise.all([
      repository.hasUncommittedEdits(),
      commit !== null && this.bases.add(repository.git, commit),
    ]);
    const base =
      commit ??
      (await inProcessFolder(this.dir, (dir) => this.bases.addEmpty(repo, repository.format, dir)));

    const notices = noticesOf({
      ...(await this.importRest(base, {
        clones: [repository],
        address: await addressOf(repository),
        mayNameLocalPaths: true,
      })),
      ...{ repo, isLocal: true, hasEdits, wantsSignatures: await wantsSignatures(repository) },
      subfolder: repository.isSubfolder ? path : undefined,
    });
    return { repo, isLocal: true, ref: ref === 'HEAD' ? currentBranch : ref, base, notices };
  }

  private async importRemote(remote: Remote, ref: string): Promise<ImportedRepository> {
    checkRef(ref);
    const repository = await RemoteRepository.at(remote, this.credentials);
    const refs = await repository.list();
    const { format } = refs;

    let base = listedCommit(refs, ref);
    if (base === undefined || !(await this.bases.find(base))) {
      base = await inProcessFolder(this.dir, async (gitDir) => {
        if (refs.commits.size === 0 && ref === 'HEAD') {
          return this.bases.addEmpty(remote.url, format, gitDir);
        }
        const fetched = await repository.fetch(ref, { gitDir, format, depth: HISTORY_COMMITS });
        await this.bases.add(fetched.git, fetched.commit);
        return fetched.commit;
      });
    }
    const name = ref === 'HEAD' ? refs.defaultBranch : ref;
    const notices = noticesOf({
      ...(await this.importRest(base, {
        clones: [],
        address: remote,
        mayNameLocalPaths: false,
      })),
      ...{ repo: remote.url, isLocal: false, wantsSignatures: await wantsSignatures() },
    });
    return { repo: remote.url, isLocal: false, ref: name, base, notices };
  }

  private async importRest(base: string, places: Places): Promise<SubmoduleReport> {
    const top = { ...(await this.bases.get(base)), ...places };
    const { bases, dir, roots, credentials } = this;
    const report = await importSubmodules(top, { bases, dir, roots, credentials });
    return { ...report, usesLfs: report.usesLfs || top.usesLfs };
  }
}

/** Null for a remote that Echelon could not read, such as one behind a helper program. */
async function addressOf(repository: LocalRepository): Promise<Source | null> {
  const address = await repository.address();
  try {
    return parseAddress(address);
  } catch {
    return null;
  }
}

async function wantsSignatures(repository?: LocalRepository): Promise<boolean> {
  const [key, type] = ['commit.gpgsign', '--type=bool'];
  const value =
    (await repository?.setting(key, type)) ??
    (await operatorGit().line(['config', type, '--get', key]).catch(nullIfRefused));
  return value === 'true';
}
