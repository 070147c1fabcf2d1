import { isAbsolute } from 'node:path';
import { unescape } from 'node:querystring';
import type { Login } from '@echelon/domain';
import { RepositoryError } from './errors';

export interface Remote {
  kind: 'remote';
  /** Safe to store and show. */
  url: string;
  /** With its port, unless that is the usual one. */
  host: string;
  login?: Login;
}

export type Source = { kind: 'local'; path: string } | Remote;

export const PROTOCOLS = ['https', 'ssh'];

const CONTROL = /\p{Cc}/u;
const SCP_FORM = /^(?:\w[\w.-]*@)?(\w[\w.-]*|\[[0-9a-f:]+\]):(?!:|-|\/\/)[^@\s]+$/i;
/** Git decodes an ssh URL before it looks for the host, so an escape could move that. */
const PLAIN_HOST = /^(\w[\w.-]*|\[[0-9a-f:]+\])$/i;
const PLAIN_USER = /^(\w[\w.+@-]*)?$/;

export function parseSource(repo: string): Source {
  if (CONTROL.test(repo)) throw invalidRepo();
  if (isAbsolute(repo)) return { kind: 'local', path: repo };
  const scpHost = SCP_FORM.exec(repo)?.[1];
  if (scpHost) return { kind: 'remote', url: repo, host: scpHost.toLowerCase() };
  if (!PROTOCOLS.some((name) => repo.startsWith(`${name}://`)) || !URL.canParse(repo)) {
    throw invalidRepo();
  }

  const url = new URL(repo);
  const login = { username: unescape(url.username), password: unescape(url.password) };
  const isSsh = url.protocol === 'ssh:';
  // Git takes "@[" anywhere in an ssh URL for the start of its host.
  const isPlain =
    PLAIN_HOST.test(url.hostname) &&
    (!isSsh || (PLAIN_USER.test(login.username) && !unescape(url.pathname).includes('@[')));
  // A password with a slash in it can read as a port and a path.
  const isMisread = !url.username && /^\w+:\/\/[^/]*:\d*\/.*@/.test(repo);
  const hasControl = CONTROL.test(login.username + login.password);
  if (!isPlain || isMisread || hasControl || url.search || url.hash) throw invalidRepo();

  url.password = '';
  // Over SSH the user is part of the address. Over HTTPS it is often a token.
  if (!isSsh) url.username = '';
  const host = isSsh ? url.host.toLowerCase().replace(/:22$/, '') : url.host;
  const hasLogin = !isSsh && (login.username || login.password);
  return { kind: 'remote', url: url.href, host, ...(hasLogin && { login }) };
}

/** The repository as it may be stored and shown. Throws if it is neither a path nor a URL. */
export function withoutLogin(repo: string): string {
  const source = parseSource(repo);
  return source.kind === 'local' ? source.path : source.url;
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

// The value is not quoted: in something that cannot be parsed, a password cannot be found either.
function invalidRepo(): RepositoryError {
  return new RepositoryError(
    'repo',
    'The repository is neither an absolute path nor an https or ssh URL. Give a path such as ' +
      '/home/me/project, https://host/project.git with no query, or git@host:project.git.',
  );
}
