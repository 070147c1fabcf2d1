import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from '@jest/globals';
import { commit, useWorld } from '../../test/git/world';

const world = useWorld();

it('reads and lists files with no checkout, and only once', async () => {
  const repo = world.repo({ 'AGENTS.md': 'aé', 'docs/new\nliné': 'x'.repeat(200_000) });
  symlinkSync('AGENTS.md', join(repo, 'CLAUDE.md'));
  symlinkSync(join(repo, 'AGENTS.md'), join(repo, 'outside'));
  commit(repo, {});
  const { base } = await world.repositories.import({ repo });
  const commands = world.recordGit();
  const read = (path: string, maxBytes = 100) => world.a.readFile(base, path, maxBytes);

  expect(await read('./CLAUDE.md')).toBe('aé');
  expect(await read('AGENTS.md', 2)).toBe('a');
  expect(await read('docs/new\nliné', 3)).toBe('xxx');
  for (const path of ['missing', 'docs', 'outside', '../x', ''])
    expect(await read(path)).toBeNull();

  commands();
  await read('./CLAUDE.md');
  await read('missing');
  expect(await world.a.listFiles(base)).toEqual([
    'AGENTS.md',
    'CLAUDE.md',
    'docs/new\nliné',
    'outside',
  ]);
  expect(commands()).toEqual([]);
});

it('gives a patch and its counts', async () => {
  const { start, base } = await world.imported({ 'a\té': '1\n2\n' });
  const result = await world.edit(start, { 'a\té': '1\n3\n4\n', image: '\0' });

  expect(await world.b.diff(start, result, 1000)).toEqual({
    from: base,
    to: await world.a.commitOf(result),
    patch: expect.stringMatching(/^diff --git .*-2\n\+3\n\+4\n.*Binary files/s),
    truncated: false,
    stat: {
      files: [
        { path: 'a\té', added: 2, removed: 1 },
        { path: 'image', added: null, removed: null },
      ],
      fileCount: 2,
      added: 2,
      removed: 1,
    },
  });
  expect(await world.b.diff(result, result, 0)).toMatchObject({ patch: '', truncated: false });
});

it('caps the patch and the list, but counts everything', async () => {
  const { start } = await world.imported({ a: '1' });
  const files = Array.from({ length: 510 }, (_, n) => [`f${n}`, 'line\n'.repeat(100)]);
  const result = await world.edit(start, Object.fromEntries(files));

  const { patch, truncated, stat } = await world.b.diff(start, result, 2000);

  expect([patch.length, truncated, stat.files.length]).toEqual([2000, true, 500]);
  expect(stat).toMatchObject({ fileCount: 510, added: 51_000 });
});
