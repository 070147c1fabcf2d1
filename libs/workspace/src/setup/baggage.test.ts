import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from '@jest/globals';
import { useWorld, write } from '../../test/git/world';
import { secretsInFile } from './file-secrets';
import { readBroughtFiles, seal, unseal } from './index';

const world = useWorld();

function repository() {
  const repo = world.repo({ '.gitignore': '*.local\n', tracked: '' });
  write(repo, {
    '-a b.local': 'KEY=made-up-1',
    untracked: '',
    'folder.local/a': '',
    'large.local': 'x'.repeat(300_000),
  });
  write(world.root, { 'outside/a.local': 'made-up' });
  const links = {
    'in.local': '-a b.local',
    'out.local': '../outside/a.local',
    up: '../outside',
    'git.local': '.git/config',
  };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(repo, name));
  return repo;
}

it('gathers ignored files, also through a link that stays inside, and passes over missing ones', async () => {
  const files = await readBroughtFiles(repository(), ['-a b.local', 'in.local', 'no.local']);

  expect(files.map(({ path, base64 }) => [path, atob(base64)])).toEqual([
    ['-a b.local', 'KEY=made-up-1'],
    ['in.local', 'KEY=made-up-1'],
  ]);
});

it.each([
  ['tracked', 'is not ignored'],
  ['untracked', 'is not ignored'],
  ['out.local', 'leads out'],
  ['up/a.local', 'leads out'],
  ['git.local', 'leads out'],
  ['folder.local', 'is not a file'],
  ['large.local', 'is over 256 KB'],
])('refuses %s', async (path, reason) => {
  await expect(readBroughtFiles(repository(), [path])).rejects.toThrow(`"${path}" ${reason}`);
});

it.each([
  [
    '.env',
    '\uFEFFA_KEY=made-up-1\r\nPORT=3000\r\nDEBUG=true\r\nNODE_ENV=development\r\n',
    ['made-up-1'],
  ],
  [
    '.env.test',
    'export A="made up 1" # why\n# OLD_KEY=made-up-2\n# Some words\n',
    ['made up 1', 'made-up-2'],
  ],
  [
    '.env',
    'A="-----BEGIN KEY-----\nbWFkZS11cC0x\nbWFkZS11cC0y==\n-----END KEY-----"',
    ['bWFkZS11cC0x', 'bWFkZS11cC0y=='],
  ],
  ['.npmrc', '//example.test/:_authToken=made-up-1\nsave-exact=true', ['made-up-1']],
  [
    'key.json',
    '{\n  "private_key": "made-up-1\\nmade-up-2",\n  "port": 3000\n}',
    ['made-up-1', 'made-up-2'],
  ],
  ['db.yml', 'test:\n  password: "madeup"\n  adapter: postgresql\n', ['madeup']],
  ['master.key', '0123456789abcdef\n', ['0123456789abcdef']],
])('finds the secrets of %s %#', (path, text, expected) => {
  const values = secretsInFile(path, Buffer.from(text)).map(({ value }) => value);

  expect([...new Set(values)]).toEqual(expected);
});

it('seals so that only the same key, label and bytes open it', () => {
  const baggage = { files: [], variables: { KEY: 'made-up-1' }, secrets: [] };
  const sealed = seal(baggage, 'key', 'run');
  const changed = Buffer.from(sealed);
  changed[40] ^= 1;

  expect(sealed.includes('made-up')).toBe(false);
  expect(sealed.equals(seal(baggage, 'key', 'run'))).toBe(false);
  expect(unseal(sealed, 'key', 'run')).toEqual(baggage);
  expect([
    unseal(sealed, 'other', 'run'),
    unseal(sealed, 'key', 'other'),
    unseal(changed, 'key', 'run'),
  ]).toEqual([null, null, null]);
});
