import { expect, it } from '@jest/globals';
import { useWorld } from '../../test/git/world';

const world = useWorld();
const TEST = "it('adds', () => {\n  expect(add(1, 2)).toBe(3);\n});\n";
const HUGE = `// ${'x'.repeat(1_100_000)}\n`;

it('audits files under any name, however they are saved', async () => {
  const saved = (text: string) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;
  const { start } = await world.imported({
    '-é sum.test.ts': saved(TEST),
    'resaved.test.ts': TEST,
    'sum.ts': 'export function addAll() {}\n',
    '-un touchéd.ts': saved('addAll();\n'),
  });
  const result = await world.edit(start, {
    '-é sum.test.ts': saved(`\n${TEST.replace('it(', 'it.skip(')}`),
    'resaved.test.ts': saved(TEST),
    'sum.ts': '',
    'video.ts': Buffer.from([0x47, 0, 0xff, 0xfe]),
  });

  expect(await world.b.audit(start, result)).toMatchObject([
    { rule: 'skipped-test', path: '-é sum.test.ts', line: 2 },
    { rule: 'removed-name', path: '-un touchéd.ts', line: 1 },
  ]);
});

it('runs git only for what it needs', async () => {
  const { start } = await world.imported({ 'README.md': 'a', 'a.ts': 'export const one = 1;\n' });
  const docs = await world.edit(start, { 'README.md': 'it.skip(' });
  const code = await world.edit(docs, { 'b.ts': 'export const two = 2;\n' });
  const removal = await world.edit(code, { 'a.ts': null });
  const commands = world.recordGit();
  await world.b.commitOf(removal);
  commands();

  expect([await world.b.audit(start, docs), commands()]).toEqual([[], []]);
  expect([await world.b.audit(docs, code), commands()]).toEqual([[], ['cat-file']]);
  expect([await world.b.audit(code, removal), commands()]).toEqual([[], ['cat-file', 'grep']]);
});

it('reports files that are too large, and reads those after them', async () => {
  const { start } = await world.imported({ 'a.test.ts': TEST, 'b.test.ts': TEST });
  const result = await world.edit(start, {
    'a.test.ts': HUGE + TEST,
    'b.test.ts': `// @ts-nocheck\n${TEST}`,
    'generated.ts': HUGE,
  });

  expect(await world.a.audit(start, result)).toMatchObject([
    { rule: 'unread-test', kind: 'weakened-test', path: 'a.test.ts' },
    { rule: 'type-ignore', path: 'b.test.ts' },
    { rule: 'unread-source', kind: 'leftover', path: 'generated.ts' },
  ]);
});

it('reads tests first when the change as a whole is too large', async () => {
  const { start } = await world.imported({ 'z.test.ts': TEST });
  const sources = Array.from({ length: 17 }, (_, n) => [`${n}.ts`, `//${n}${'x'.repeat(1e6)}`]);
  const result = await world.edit(start, { ...Object.fromEntries(sources), 'z.test.ts': null });

  const findings = await world.a.audit(start, result);

  expect(findings.map(({ rule }) => rule)).toEqual(['deleted-test-file', 'unread-source']);
});

it('finds fixed strings in a revision', async () => {
  const { start } = await world.imported({ 'a*': '-e.\n', ab: '-e.\n-ex\n', image: '\0-e.' });
  const result = await world.edit(start, { 'd/new\nliné': `\r\n-e. é\r\n-e.${HUGE}-e.` });
  const grep = (paths?: string[]) => world.b.grep(result, ['-e.', 'absent'], paths);

  expect((await grep()).map(({ path }) => path[0])).toEqual(['a', 'a', 'd', 'd', 'd']);
  expect(await grep(['a*'])).toEqual([{ path: 'a*', line: 1, text: '-e.' }]);
  expect(await grep(['d'])).toEqual([
    { path: 'd/new\nliné', line: 2, text: '-e. é' },
    { path: 'd/new\nliné', line: 3, text: expect.stringMatching(/^-e.{297}…$/) },
    { path: 'd/new\nliné', line: 4, text: '-e.' },
  ]);
  expect(await grep(['missing'])).toEqual([]);
  expect(await grep([])).toEqual([]);
});

it('bounds what it finds', async () => {
  const files = Array.from({ length: 60 }, (_, n) => [`f${n}`, 'word\n'.repeat(30)]);
  const { start } = await world.imported(Object.fromEntries(files));

  const found = await world.a.grep(start, ['word']);

  expect([found.length, new Set(found.map(({ path }) => path)).size]).toEqual([1000, 50]);
});
