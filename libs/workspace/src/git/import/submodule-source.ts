// A submodule's URL was written by the repository's authors, not by the person who runs Echelon, so
// it may reach less than `repo` may.
import { isAbsolute } from 'node:path';
import { unescape } from 'node:querystring';
import { RepositoryError } from '../errors';
import { parseSource, type Source } from '../source';

export interface Superproject {
  /** What its relative URLs start from. Null if that is not known. */
  address: Source | null;
  mayNameLocalPaths: boolean;
}

export function submoduleSource(url: string, { address, mayNameLocalPaths }: Superproject): Source {
  const source = parseAddress(/^\.\.?\//.test(url) ? resolveRelative(url, address) : url);
  if (source.kind === 'local') {
    if (mayNameLocalPaths) return source;
    throw new RepositoryError('repo', 'Only a local repository may name a local path.');
  }
  const isOnSameServer =
    address?.kind === 'remote' && serverOf(address.url) === serverOf(source.url);
  return isOnSameServer && address.login ? { login: address.login, ...source } : source;
}

/** An address in a repository's own settings, where a file URL is one more way to write a path. */
export function parseAddress(address: string): Source {
  return parseSource(
    address.startsWith('file:///') ? unescape(address.slice('file://'.length)) : address,
  );
}

function serverOf(url: string): string | undefined {
  return /^\w+:\/\/[^/]*/.exec(url)?.[0];
}

/** As git does it: the address counts as a folder, and each `../` takes one part off its end. */
function resolveRelative(url: string, address: Source | null): string {
  if (!address) throw new RepositoryError('repo', 'Its URL is relative to an unknown one.');
  const from = address.kind === 'local' ? address.path : address.url;
  const server = isAbsolute(from) ? '' : (serverOf(from) ?? /^(.*\]|[^:]*):/.exec(from)?.[0] ?? '');
  const parts = from.slice(server.length).split('/').filter(Boolean);
  for (const part of url.split('/')) {
    if (part !== '..') {
      if (part !== '.' && part !== '') parts.push(part);
    } else if (parts.pop() === undefined) {
      throw new RepositoryError('repo', `Its relative URL leads out of ${from}.`);
    }
  }
  return `${server}${from[server.length] === '/' ? '/' : ''}${parts.join('/')}`;
}
