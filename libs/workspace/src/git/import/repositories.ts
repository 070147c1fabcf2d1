import {
  type ImportedRepository,
  NEW_REPOSITORY,
  type PackOutline,
  type RepositoryAccess,
  type StoredBases,
  type Upload,
} from '@echelon/domain';
import { inProcessFolder } from '../../process-folder';
import type { ObjectStore } from '../../types';
import { Bases } from '../bases';
import { RepositoryError } from '../errors';
import { LocalRepository } from '../local-repository';
import { Roots } from '../roots';
import { checkRef, parseSource, type Remote, withoutLogin } from '../source';
import { importLocal, wantsSignatures, remoteOf } from './local-import';
import { findLocalStart } from './local-start';
import { noticesOf } from './notices';
import { type IncomingPack, receiveBase } from './receive';
import { listedCommit, RemoteRepository } from './remote-repository';
import { importSubmodules, type Means } from './submodule-import';

interface Options {
  dir: string;
  store: ObjectStore;
  access?: RepositoryAccess;
  /** For one commit with its history, packed. */
  maxBytes?: number;
}

/** Brings a user's repository into the store, and leaves it exactly as it was. */
export class Repositories {
  private readonly dir: string;
  private readonly bases: Bases;
  private readonly means: Means;

  constructor({ dir, store, access, maxBytes }: Options) {
    this.dir = dir;
    this.bases = new Bases(store, maxBytes);
    const roots = new Roots(access?.allowedRoots ?? null);
    this.means = {
      dir,
      bases: this.bases,
      roots,
      credentials: access?.credentials ?? new Map<never, never>(),
    };
  }

  async import({
    repo,
    ref = 'HEAD',
  }: {
    repo: string;
    ref?: string;
  }): Promise<ImportedRepository> {
    const source = parseSource(repo);
    if (source.kind === 'remote') return this.importRemote(source, ref);
    const start = await findLocalStart(source.path, ref, this.means.roots);
    return importLocal(start, { path: source.path, ref }, this.means);
  }

  /** Those of the commits that need no upload. */
  async stored(commits: string[]): Promise<StoredBases> {
    const found = [...(await this.bases.findAll(commits))];
    const bases = found.map(([commit, { shallow }]) => ({ commit, shallow }));
    return { bases, maxBytes: this.bases.maxBytes };
  }

  receive(outline: PackOutline, pack: IncomingPack): Promise<void> {
    return inProcessFolder(this.dir, (dir) => receiveBase(this.bases, outline, pack, dir));
  }

  /** `repo` is a path on the uploader's machine. Here it is only a name, and is never opened. */
  async importUpload(
    upload: Upload,
    { repo = '', ref }: { repo?: string; ref?: string },
  ): Promise<ImportedRepository> {
    if (!repo.startsWith('/')) {
      throw new RepositoryError(
        'repo',
        'With an upload, give the absolute path that it came from.',
      );
    }
    if (ref !== undefined) checkRef(ref);
    const base =
      upload.base ??
      (await inProcessFolder(this.dir, (dir) => this.bases.addEmpty(repo, upload.format, dir)));
    if (!(await this.bases.find(base))) {
      throw new RepositoryError('repo', `The gateway lacks commit ${base}. Upload it first.`);
    }
    const remote = upload.remote && withoutLogin(upload.remote);
    return { repo, remote, isLocal: false, ref: ref ?? null, base, notices: [...upload.notices] };
  }

  /** Where it would be pushed to. A local one is asked now, as its remote may be newer than the run. */
  async remoteOf({ repo, remote, isLocal, ref }: ImportedRepository): Promise<string | undefined> {
    if (!isLocal) return remote ?? repo;
    return remoteOf(await LocalRepository.find(repo, this.means.roots), ref);
  }

  /** A first commit for a run that names no repository, where no folder could take its branch. */
  async importNothing(runId: string): Promise<ImportedRepository> {
    const base = await inProcessFolder(this.dir, (dir) => this.bases.addEmpty(runId, 'sha1', dir));
    return { repo: NEW_REPOSITORY, isLocal: false, ref: 'main', base, notices: [] };
  }

  private async importRemote(remote: Remote, ref: string): Promise<ImportedRepository> {
    checkRef(ref);
    const repository = await RemoteRepository.at(remote, this.means.credentials);
    const refs = await repository.list();
    const { format } = refs;

    let base = listedCommit(refs, ref);
    if (base === undefined || !(await this.bases.find(base))) {
      base = await inProcessFolder(this.dir, async (gitDir) => {
        if (refs.commits.size === 0 && ref === 'HEAD') {
          return this.bases.addEmpty(remote.url, format, gitDir);
        }
        const fetched = await repository.fetch(ref, { gitDir, format }, this.bases.maxBytes);
        await this.bases.add(fetched.git, fetched.commit);
        return fetched.commit;
      });
    }
    const name = ref === 'HEAD' ? refs.defaultBranch : ref;
    const places = { clones: [], address: remote, mayNameLocalPaths: false };
    const notices = noticesOf({
      ...(await importSubmodules({ ...(await this.bases.get(base)), ...places }, this.means)),
      ...{ repo: remote.url, isLocal: false, wantsSignatures: await wantsSignatures() },
    });
    return { repo: remote.url, isLocal: false, ref: name, base, notices };
  }
}
