import { isAbsolute } from 'node:path';
import { RepositoryError } from './errors';

export interface Remote {
  kind: 'remote';
  /** Safe to store and show. */
  url: string;
  login?: { username: string; password: string };
}

export type Source = { kind: 'local'; path: string } | Remote;

export const PROTOCOLS = ['https', 'http', 'ssh', 'git', 'file'];

const CONTROL = /\p{Cc}/u;
const SCP_FORM = /^(\w[\w.-]*@)?(\w[\w.-]*|\[[0-9a-f:]+\]):(?!:|-|\/\/)[^@\s]+$/i;

export function parseSource(repo: string): Source {
  if (CONTROL.test(repo)) throw invalidRepo();
  if (isAbsolute(repo)) return { kind: 'local', path: repo };
  if (SCP_FORM.test(repo)) return { kind: 'remote', url: repo };
  if (!PROTOCOLS.some((name) => repo.startsWith(`${name}://`)) || !URL.canParse(repo)) {
    throw invalidRepo();
  }

  const url = new URL(repo);
  const username = decode(url.username);
  const password = decode(url.password);
  const isOption = decode(url.hostname).startsWith('-') || username.startsWith('-');
  if (isOption || url.search || url.hash || CONTROL.test(username + password)) throw invalidRepo();

  url.password = '';
  // Over SSH the user is part of the address. Over HTTP it is often a token.
  if (url.protocol !== 'ssh:') url.username = '';
  const hasLogin = url.protocol.startsWith('http') && (username || password);
  return { kind: 'remote', url: url.href, ...(hasLogin && { login: { username, password } }) };
}

/** Refuses what git would read as an option, a refspec, a range or a pattern. */
export function checkRef(ref: string): void {
  if (/^$|^[-+^]|[\s\p{Cc}:*?[\\]|\.\./u.test(ref)) {
    throw new RepositoryError(
      'ref',
      `${JSON.stringify(ref)} is not a ref. Give a branch, a tag or a commit id, or leave it out to use HEAD.`,
    );
  }
}

export function unknownRef(ref: string, repo: string): RepositoryError {
  return new RepositoryError(
    'ref',
    `${repo} has no commit at "${ref}". Give a branch, a tag or a full commit id that it has.`,
  );
}

function decode(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

// The value is not quoted: in something that cannot be parsed, a password cannot be found either.
function invalidRepo(): RepositoryError {
  return new RepositoryError(
    'repo',
    'The repository is neither an absolute path nor a git URL. Give a path such as /home/me/project, ' +
      `a URL with no query (${PROTOCOLS.join(', ')}), or the form git@host:owner/project.git.`,
  );
}
