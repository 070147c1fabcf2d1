import { expect, it } from '@jest/globals';
import { RepositoryError } from './errors';
import { parseSource } from './source';

it.each([
  ['git@example.com:me/x.git', 'git@example.com:me/x.git'],
  ['ssh://git:pw@example.com:2222/x.git', 'ssh://git@example.com:2222/x.git'],
  ['https://token@example.com/x.git', 'https://example.com/x.git'],
  ['https://me:p@ss@example.com/x.git', 'https://example.com/x.git'],
])('shows %s as %s', (repo, url) => {
  expect(parseSource(repo)).toMatchObject({ kind: 'remote', url });
});

it.each([
  ['git@Example.com:x', 'example.com'],
  ['ssh://git@Example.com:22/x', 'example.com'],
  ['ssh://example.com:2222/x', 'example.com:2222'],
  ['https://a.test@Example.com:443/x', 'example.com'],
])('finds the host of %s', (repo, host) => {
  expect(parseSource(repo)).toMatchObject({ host });
});

it.each([
  '',
  'relative/path',
  '--version',
  '-v:path',
  'ext::helper',
  'ftp://example.com/x',
  'http://example.com/x',
  'git://example.com/x',
  'file:///code/x',
  'ssh://b.test%2F@a.test/x',
  'ssh://a.test/x@[b.test]/x',
  'https://*.test/x',
  'https://me:1/hidden@example.com/x',
  'ssh://-v/x',
  'ssh://%2Dv@example.com/x',
  'example.com:-v',
  'https://example.com/x?token=hidden',
  'https://me:hidden@/x',
  'https://me:hidden%0A@example.com/x',
  'me:hidden@example.com:x',
  '/a\nb',
])('refuses %j without repeating a secret', (repo) => {
  expect(() => parseSource(repo)).toThrow(RepositoryError);
  expect(() => parseSource(repo)).not.toThrow('hidden');
});
