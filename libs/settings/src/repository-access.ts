import { delimiter, isAbsolute } from 'node:path';
import { unescape } from 'node:querystring';
import type { Config, Login, RepositoryAccess } from '@echelon/domain';
import { SetupError } from './setup-error';

/** The environment outranks the config. Only a gateway that is private to its machine reads any path. */
export function repositoryAccessFrom(
  config: Config['repositories'],
  env: NodeJS.ProcessEnv,
  isPrivate: boolean,
): RepositoryAccess {
  const credentials: RepositoryAccess['credentials'] = new Map(Object.entries(config.credentials));
  for (const [host, login] of loginsIn(env.ECHELON_GIT_CREDENTIALS ?? '')) {
    credentials.set(host, { ...credentials.get(host), login });
  }
  const allowedRoots = rootsIn(env.ECHELON_ALLOWED_ROOTS ?? '') ?? config.allowedRoots;
  return { allowedRoots: allowedRoots ?? (isPrivate ? null : []), credentials };
}

function rootsIn(list: string): string[] | null {
  const roots = list.trim().split(delimiter).filter(Boolean);
  if (roots.every((root) => isAbsolute(root))) return roots.length > 0 ? roots : null;
  throw new SetupError(
    `ECHELON_ALLOWED_ROOTS must hold absolute paths, with "${delimiter}" between them.`,
  );
}

// The value is never quoted: it holds passwords.
function loginsIn(list: string): [host: string, Login][] {
  return (list.match(/\S+/g) ?? []).map((entry, index) => {
    const url = URL.parse(entry);
    const login = url && { username: unescape(url.username), password: unescape(url.password) };
    const isPlain = url?.protocol === 'https:' && url.pathname + url.search + url.hash === '/';
    if (isPlain && login?.password && !/\p{Cc}/u.test(login.username + login.password)) {
      return [url.host, login];
    }
    throw new SetupError(
      `Entry ${index + 1} of ECHELON_GIT_CREDENTIALS is not of the form ` +
        'https://USER:PASSWORD@HOST. Put spaces between entries, and percent-encode any / # or ?.',
    );
  });
}
