// A secret reaches git by the environment and never by a command line, and only for its own host.
import { readFile } from 'node:fs/promises';
import type { Login, RepositoryAccess } from '@echelon/domain';
import { errorCode, RepositoryError } from './errors';
import type { Git } from './git';
import type { Remote } from './source';

export type Credentials = RepositoryAccess['credentials'];

const LOGIN_HELPER =
  '!f() { printf "username=%s\\npassword=%s\\n" "$ECHELON_GIT_USERNAME" "$ECHELON_GIT_PASSWORD"; }; f';
const SSH_WITH_KEY = 'ssh -o BatchMode=yes -o IdentitiesOnly=yes -i "$ECHELON_SSH_KEY"';
const KNOWN_HOSTS = String.raw`-o StrictHostKeyChecking=yes -o "UserKnownHostsFile=\"$ECHELON_KNOWN_HOSTS\""`;

/** A login in the URL comes first, then the gateway's own, and with neither git uses the machine's. */
export async function withCredentials(git: Git, remote: Remote, all: Credentials): Promise<Git> {
  const own = all.get(remote.host) ?? {};
  if (!remote.url.startsWith('https://')) {
    if (!own.sshKeyFile) return git;
    return git.with({
      GIT_SSH_COMMAND: own.knownHostsFile ? `${SSH_WITH_KEY} ${KNOWN_HOSTS}` : SSH_WITH_KEY,
      GIT_SSH_VARIANT: 'ssh',
      ECHELON_SSH_KEY: own.sshKeyFile,
      ECHELON_KNOWN_HOSTS: own.knownHostsFile,
    });
  }

  const login = remote.login ?? own.login ?? (await loginInFile(remote.host, own));
  if (!login) return git;
  // The empty helper shuts out the operator's own, which would save the login.
  return git
    .with({ ECHELON_GIT_USERNAME: login.username, ECHELON_GIT_PASSWORD: login.password })
    .withConfig([
      ['credential.helper', ''],
      [`credential.https://${remote.host}.helper`, LOGIN_HELPER],
    ]);
}

/** Read each time, so that a password can be replaced without a restart. */
async function loginInFile(
  host: string,
  { username = '', passwordFile }: { username?: string; passwordFile?: string },
): Promise<Login | null> {
  if (!passwordFile) return null;
  const text = await readFile(passwordFile, 'utf8').catch((error: unknown) => {
    throw new RepositoryError(
      'repo',
      `The gateway cannot read its passwordFile for ${host} (${errorCode(error)}). Have the ` +
        'operator put that right.',
    );
  });
  return { username, password: text.trim() };
}
