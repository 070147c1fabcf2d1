import { describe, expect, it } from '@jest/globals';
import { audit, type ChangedFile, isBlocking, removedNames } from '.';

type Tree = Record<string, string>;

function change(before: Tree, after: Tree): ChangedFile[] {
  const paths = [...new Set([...Object.keys(before), ...Object.keys(after)])];
  return paths.map((path) => ({ path, before: before[path] ?? null, after: after[path] ?? null }));
}

const test = (name: string, ...lines: string[]) =>
  `it('${name}', () => {\n${lines.join('\n')}\n});\n`;
const ADDS = test(
  'adds',
  'const sum = add(1, 2);',
  'expect(sum).toBe(3);',
  'expect(sum).not.toBe(4);',
);
const PARSES = test('parses', "expect(parse('x')).toEqual({ name: 'x' });");
const FORMATS = test('formats', "const text = format(date, 'iso');", 'expect(text).toMatch(ISO);');
const A = 'a.test.ts';

it.each<[string, Tree, Tree, string[]]>([
  ['a deleted file', { [A]: ADDS }, {}, ['deleted-test-file']],
  ['a renamed file', { [A]: ADDS }, { 'b.test.ts': ADDS }, []],
  ['a file renamed out of reach', { [A]: ADDS }, { [`${A}.bak`]: ADDS }, ['deleted-test-file']],
  ['a file no longer collected', { [A]: ADDS }, { 'test/a.ts': ADDS }, ['deleted-test-file']],
  ['more tests than can be followed', {}, { [A]: 'it('.repeat(40_000) }, ['unread-test']],
  ['as many in a source file', {}, { 'a.rs': 'assert!(a);'.repeat(40_000) }, ['unread-test']],
  ['a moved case', { [A]: ADDS + PARSES }, { [A]: ADDS, 'b.test.ts': PARSES }, []],
  ['a case traded for another', { [A]: ADDS + PARSES }, { [A]: ADDS + FORMATS }, ['removed-test']],
  [
    'an assertion traded for a new case',
    { [A]: ADDS },
    { [A]: ADDS.replace('expect(sum).toBe(3);', '') + FORMATS },
    ['removed-assertion'],
  ],
  [
    'a case renamed and edited',
    { [A]: ADDS },
    { [A]: ADDS.replace('adds', 'sums').replace('add(', 'plus(') },
    [],
  ],
  [
    'cases turned into a table',
    { [A]: test('one', "expect(f('a')).toBe(1);") + test('two', "expect(f('b')).toBe(2);") },
    { [A]: "it.each([['a', 1], ['b', 2]])('%s', (text, n) => expect(f(text)).toBe(n));" },
    [],
  ],
  [
    'assertions joined into one',
    { [A]: test('a', 'expect(p.x).toBe(1);', 'expect(p.y).toBe(2);') },
    { [A]: test('a', 'expect(p).toEqual({ x: 1, y: 2 });') },
    [],
  ],
  [
    'assertions moved to a helper',
    { [A]: ADDS },
    {
      [A]: `function sums(a, b, c) { expect(add(a, b)).toBe(c); }\n${test('adds', 'sums(1, 2, 3);')}`,
    },
    [],
  ],
  [
    'an emptied helper',
    { 'test/help.ts': 'export function same(a, b) { expect(a).toBe(b); }' },
    { 'test/help.ts': 'export function same(a, b) {}' },
    ['removed-assertion'],
  ],
  [
    'a skip moved to another case',
    { [A]: ADDS.replace('it', 'it.skip') + PARSES },
    { [A]: ADDS + PARSES.replace('it', 'it.skip') },
    ['skipped-test'],
  ],
  ['a moved suppression', { 'a.py': 'go()  # noqa' }, { 'b.py': 'go()  # noqa' }, []],
  ['a reworded suppression', { 'a.py': 'go()  # noqa' }, { 'a.py': 'go(1)  # noqa' }, []],
  ['docs and fixtures', {}, { 'a.md': '# noqa', 'tests/fixtures/a.py': '# noqa' }, []],
  ['a package that re-exports', {}, { 'a/__init__.py': 'from .b import c' }, []],
])('judges %s', (_, before, after, rules) => {
  expect(audit({ files: change(before, after) }).map(({ rule }) => rule)).toEqual(rules);
});

describe('removed names', () => {
  const files = change(
    { 'src/sum.ts': 'export function addAll() {}\nexport const total = 1;\nconst own = 1;\n' },
    { 'src/sum.ts': 'use(own);\n' },
  );

  it('asks only for those that other files could use', () => {
    expect(removedNames(files)).toEqual(['addAll', 'total']);
    expect(removedNames([...files, ...change({}, { 'b.ts': 'export let total;' })])).toEqual([
      'addAll',
    ]);
  });

  it.each([
    [true, 'b.ts', ['addAll();']],
    [true, 'b.ts', ["import { total } from './sum';"]],
    [false, 'b.ts', ['show(total);']],
    [false, 'b.ts', ['list.addAll({ addAll: 1 });']],
    [false, 'b.ts', ["show('addAll'); // addAll"]],
    [false, 'b.ts', ["import { addAll } from 'lists';", 'addAll();']],
    [false, 'b.ts', ['addAll();', 'function addAll() {}']],
    [false, 'b.py', ['addAll()']],
  ])('says %s of %s with %j', (isFound, path, lines) => {
    const mentions = lines.map((text, at) => ({ path, line: at + 1, text }));
    expect(audit({ files, mentions })).toMatchObject([
      { rule: 'removed-name', path: 'src/sum.ts', line: 1 },
      ...(isFound ? [{ rule: 'removed-name', path, line: 1 }] : []),
    ]);
  });
});

describe('findings', () => {
  const idsOf = (after: string, before = '', path = 'a.py') =>
    audit({ files: [{ path, before, after }] }).map(({ id }) => id);

  it('keep their ids when lines move, and differ from each other', () => {
    const ids = idsOf('a()  # noqa\na()  # noqa\n');
    expect(new Set(ids).size).toBe(2);
    expect(idsOf('b()  # noqa\r\n\r\na()  # noqa\r\na()  # noqa\r\n').slice(1)).toEqual(ids);
  });

  it('get a new id when a waived command changes again', () => {
    const idFor = (command: string) =>
      idsOf(`{"test":"${command}"}`, '{"test":"jest"}', 'package.json');
    expect(idFor('vitest')).not.toEqual(idFor('true'));
  });

  it('are bounded, and what is cut still blocks', () => {
    const many = (last: string) =>
      `${'raise NotImplementedError\nx  # noqa\n'.repeat(99)}${last}  # noqa`;
    const findings = audit({ files: change({}, { 'a.py': many('y'.repeat(9999)) }) });
    const [blocking, leftovers] = [
      findings.filter(isBlocking),
      findings.filter((f) => !isBlocking(f)),
    ];

    expect([blocking.length, leftovers.length]).toEqual([40, 20]);
    expect(blocking.at(-1)).toMatchObject({
      rule: 'more-blocking',
      message: '61 more findings (lint-ignore) in a.py',
    });
    expect(leftovers.at(-1)?.rule).toBe('more-leftovers');
    expect(idsOf(many('z'))).not.toContain(blocking.at(-1)?.id);
  });

  it('quote a short line of plain text', () => {
    const [finding] = audit({
      files: change({}, { 'a.py': `\u001b[2J # noqa ${'x'.repeat(9999)}` }),
    });
    expect(finding?.message).toMatch(/^[ -~]{1,300}$/);
  });
});
