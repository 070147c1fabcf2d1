import { type Credentials, withCredentials } from './credentials';
import { operatorGit } from './environment';
import { GitError, nullIfRefused, RepositoryError } from './errors';
import type { Git } from './git';
import { isObjectId, objectFormatOf, type ObjectFormat, writeGitDir } from './git-dir';
import { PROTOCOLS, type Remote, unknownRef } from './source';

export interface RemoteRefs {
  /** Full names, with `^{}` after a tag's name for the commit behind it. */
  commits: Map<string, string>;
  defaultBranch: string | null;
  format: ObjectFormat;
}

const LIST_TIMEOUT_MS = 60_000;

/** A repository behind a URL. It is only ever read. */
export class RemoteRepository {
  private constructor(
    private readonly git: Git,
    private readonly url: string,
  ) {}

  static async at(remote: Remote, credentials: Credentials): Promise<RemoteRepository> {
    const git = operatorGit()
      .with({ GIT_ALLOW_PROTOCOL: PROTOCOLS.join(':') })
      .withConfig([
        ['http.lowSpeedLimit', '1'],
        ['http.lowSpeedTime', '60'],
      ]);
    return new RemoteRepository(await withCredentials(git, remote, credentials), remote.url);
  }

  async list(): Promise<RemoteRefs> {
    const lines = await this.git
      .lines(['ls-remote', '--symref', '--', this.url, 'HEAD', 'refs/heads/*', 'refs/tags/*'], {
        timeoutMs: LIST_TIMEOUT_MS,
      })
      .catch((error: unknown) => this.explain(error));

    const refs: RemoteRefs = { commits: new Map(), defaultBranch: null, format: 'sha1' };
    for (const line of lines) {
      const [value = '', name = ''] = line.split('\t');
      if (isObjectId(value)) {
        refs.commits.set(name, value);
        refs.format = objectFormatOf(value);
      } else if (name === 'HEAD') {
        refs.defaultBranch = value.replace('ref: refs/heads/', '');
      }
    }
    return refs;
  }

  /** Fetches recent history into a new git dir. */
  async fetch(
    ref: string,
    into: { gitDir: string; format: ObjectFormat; depth: number },
  ): Promise<{ git: Git; commit: string }> {
    const git = await writeGitDir(into.gitDir, { format: into.format });
    const options = ['--quiet', '--no-tags', '--no-recurse-submodules', `--depth=${into.depth}`];
    await this.git
      .with({ GIT_DIR: into.gitDir })
      .bytes(['fetch', ...options, '--', this.url, ref])
      .catch((error: unknown) => {
        const missing = /find remote ref|not our ref|unadvertised object|invalid refspec/;
        if (error instanceof GitError && missing.test(error.reason))
          throw unknownRef(ref, this.url);
        this.explain(error);
      });
    const commit = await git
      .line(['rev-parse', '--verify', 'FETCH_HEAD^{commit}'])
      .catch(nullIfRefused);
    if (commit === null) throw unknownRef(ref, this.url);
    return { git, commit };
  }

  private explain(error: unknown): never {
    if (!(error instanceof GitError)) throw error;
    throw new RepositoryError(
      'repo',
      `Cannot read ${this.url}. Check the URL. If it is private, the gateway needs credentials for ` +
        `its host, since git may not ask for any. Git said: ${error.reason}`,
    );
  }
}

/** Looks a name up in the order that git does. */
export function listedCommit({ commits }: RemoteRefs, ref: string): string | undefined {
  return [ref, `refs/${ref}`, `refs/tags/${ref}`, `refs/heads/${ref}`]
    .map((name) => commits.get(`${name}^{}`) ?? commits.get(name))
    .find(Boolean);
}
