import { expect, it } from '@jest/globals';
import { RepositoryError } from './errors';
import { parseSource } from './source';

it.each([
  ['git@example.com:me/x.git', 'git@example.com:me/x.git'],
  ['ssh://git:pw@example.com:2222/x.git', 'ssh://git@example.com:2222/x.git'],
  ['https://token@example.com/x.git', 'https://example.com/x.git'],
  ['https://me:p@ss@example.com/x.git', 'https://example.com/x.git'],
  ['git://example.com/x', 'git://example.com/x'],
])('shows %s as %s', (repo, url) => {
  expect(parseSource(repo)).toMatchObject({ kind: 'remote', url });
});

it.each([
  '',
  'relative/path',
  '--version',
  '-v:path',
  'ext::helper',
  'ftp://example.com/x',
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
