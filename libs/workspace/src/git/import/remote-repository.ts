import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { removeFolder } from '../../folders';
import { HISTORY_COMMITS } from '../bases';
import { type Credentials, withCredentials } from '../credentials';
import { operatorGit } from '../environment';
import { GitError, nullIfRefused, RepositoryError } from '../errors';
import type { Git } from '../git';
import { isObjectId, objectFormatOf, type ObjectFormat, writeGitDir } from '../git-dir';
import { PROTOCOLS, type Remote, unknownRef } from '../source';
import { TooLargeError } from './size-limit';

export interface RemoteRefs {
  /** Full names, with `^{}` after a tag's name for the commit behind it. */
  commits: Map<string, string>;
  defaultBranch: string | null;
  format: ObjectFormat;
}

interface Scratch {
  gitDir: string;
  format: ObjectFormat;
}

const LIST_TIMEOUT_MS = 60_000;
const MEASURE_EVERY_MS = 100;

/** A repository behind a URL. It is only ever read. */
export class RemoteRepository {
  private constructor(
    private readonly git: Git,
    private readonly url: string,
  ) {}

  static async at(remote: Remote, credentials: Credentials): Promise<RemoteRepository> {
    // What arrives stays in one file, which is easy to measure.
    const git = networkGit().withConfig([['fetch.unpackLimit', '1']]);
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

  /** Fetches recent history into a new git dir, or the commit alone if that is too much. */
  fetch(ref: string, into: Scratch, maxBytes: number): Promise<{ git: Git; commit: string }> {
    return this.fetchTo(HISTORY_COMMITS, ref, into, maxBytes).catch(async (error: unknown) => {
      if (!(error instanceof TooLargeError)) throw error;
      await removeFolder(into.gitDir);
      return this.fetchTo(1, ref, into, maxBytes);
    });
  }

  private async fetchTo(
    depth: number,
    ref: string,
    into: Scratch,
    maxBytes: number,
  ): Promise<{ git: Git; commit: string }> {
    const git = writeGitDir(into.gitDir, { format: into.format });
    const options = ['--quiet', '--no-tags', '--no-recurse-submodules', `--depth=${depth}`];
    // Git has no limit of its own on what it fetches.
    const enough = new AbortController();
    const measure = async (): Promise<void> => {
      if ((await packedBytes(into.gitDir)) > maxBytes) enough.abort(new TooLargeError(maxBytes));
    };
    const measuring = setInterval(() => void measure(), MEASURE_EVERY_MS);
    await this.git
      .with({ GIT_DIR: into.gitDir })
      .bytes(['fetch', ...options, '--', this.url, ref], { signal: enough.signal })
      .finally(() => clearInterval(measuring))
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
    const advice = error.reason.includes('Host key verification failed')
      ? "The host's SSH key is unknown or has changed. Check it with the host's owner, and put it in " +
        "the `knownHostsFile` of the gateway's credentials, or else in its user's ~/.ssh/known_hosts."
      : 'Check the URL. If it is private, the gateway needs credentials for its host, since git may ' +
        'not ask for any.';
    throw new RepositoryError(
      'repo',
      `Cannot read ${this.url}. ${advice} Git said: ${error.reason}`,
    );
  }
}

async function packedBytes(gitDir: string): Promise<number> {
  const folder = join(gitDir, 'objects/pack');
  const names = await readdir(folder).catch(() => []);
  const files = await Promise.all(names.map((name) => stat(join(folder, name)).catch(() => null)));
  return Math.max(0, ...files.map((file) => file?.size ?? 0));
}

export function networkGit(): Git {
  return operatorGit()
    .with({ GIT_ALLOW_PROTOCOL: PROTOCOLS.join(':') })
    .withConfig([
      ['http.lowSpeedLimit', '1'],
      ['http.lowSpeedTime', '60'],
    ]);
}

/** Looks a name up in the order that git does. */
export function listedCommit({ commits }: RemoteRefs, ref: string): string | undefined {
  return [ref, `refs/${ref}`, `refs/tags/${ref}`, `refs/heads/${ref}`]
    .map((name) => commits.get(`${name}^{}`) ?? commits.get(name))
    .find(Boolean);
}
