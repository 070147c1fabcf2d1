import type { Login } from '@echelon/domain';
import { withCredentials } from '../credentials';
import { GitError } from '../errors';
import { networkGit } from '../import/remote-repository';
import type { ObjectCache } from '../object-cache';

export interface Push {
  /** Over https. */
  url: string;
  login: Login;
  branch: string;
  /** Only finds out whether the server would let this login push. */
  isTrial?: boolean;
}

export class PushError extends Error {
  override readonly name = 'PushError';

  constructor(
    /** `diverged`: the branch there holds other commits. `unavailable` may pass. */
    readonly kind: 'diverged' | 'refused' | 'unavailable',
    message: string,
  ) {
    super(message);
  }
}

const DIVERGED = /\[rejected\]/;
const REFUSED =
  /\[remote rejected\](?! .*(internal server error|cannot lock|failed to update))|Authentication failed|error: 4(?!08|29)\d\d|HTTP 4(?!08|29)\d\d|not found|certificate/i;

/** Creates or fast-forwards one branch, and never forces. Doing it twice is harmless. */
export async function pushCommit(cache: ObjectCache, commit: string, push: Push): Promise<void> {
  const { url, login, branch, isTrial } = push;
  const remote = { kind: 'remote', url, host: new URL(url).host, login } as const;
  const git = await withCredentials(networkGit(), remote, new Map());
  const options = ['--no-signed', '--no-follow-tags', '--recurse-submodules=no'];
  if (isTrial) options.push('--dry-run');
  await git
    .with({ GIT_DIR: cache.dir })
    // The cache has none of the server's newer commits, so without asking it would send its whole tree.
    .withConfig([
      ['push.negotiate', String(!isTrial)],
      ['advice.pushUpdateRejected', 'false'],
    ])
    .bytes(['push', ...options, '--', url, `${commit}:refs/heads/${branch}`])
    .catch((error: unknown) => {
      if (!(error instanceof GitError)) throw error;
      const said = error.reason.replaceAll(login.password, '[hidden]');
      const kind = DIVERGED.test(said)
        ? 'diverged'
        : REFUSED.test(said)
          ? 'refused'
          : 'unavailable';
      throw new PushError(kind, said);
    });
}
