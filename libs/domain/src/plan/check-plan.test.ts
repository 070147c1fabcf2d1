import { expect, it } from '@jest/globals';
import { child, plan } from '../../test/driver';
import { checkPlan } from './check-plan';
import { boundaryOf } from './ownership';

const bounds = {
  owns: ['src', 'README.md'],
  tiers: ['big', 'small'],
  maxChildren: 3,
  allowsChunks: true,
  protected: [],
  hasSeams: false,
  keepable: [],
};
const inSrc = (key, more = {}) => child(key, { owns: [`src/${key}`], ...more });

it.each([
  [
    'a plan at its limits',
    [
      inSrc('a', { tier: 'small' }),
      inSrc('b', { dependsOn: ['a'] }),
      inSrc('c', { owns: ['./src/', 'README.md', 'src/[id].ts'] }),
    ],
    [],
  ],
  ['one child too many', ['a', 'b', 'c', 'd'].map((key) => inSrc(key)), [/4 children.*room for 3/]],
  ['a repeated key', [inSrc('a'), inSrc('a')], [/"a" is used twice/]],
  ['an unknown tier', [inSrc('a', { tier: 'gold' })], [/"gold".*big, small/]],
  ['a dependency on a cousin', [inSrc('a', { dependsOn: ['root/other'] })], [/not a sibling/]],
  ['a dependency on itself', [inSrc('a', { dependsOn: ['a'] })], [/a -> a/]],
  [
    'a cycle',
    [
      inSrc('a', { dependsOn: ['b'] }),
      inSrc('b', { dependsOn: ['c'] }),
      inSrc('c', { dependsOn: ['b'] }),
    ],
    [/: b -> c -> b/],
  ],
  ['a path that only starts alike', [inSrc('a', { owns: ['src-old'] })], [/outside/]],
  ['more than its parent owns', [inSrc('a', { owns: ['.'] })], [/outside/]],
  [
    'paths that are not plain',
    [inSrc('a', { owns: ['/src', 'src/../x', 'src/.GIT/x', 'src/*.ts'] })],
    [/absolute/, /"\.\."/, /git's own/, /glob/],
  ],
])('checks %s', (_, children, problems) => {
  expect(checkPlan(plan(children), bounds)).toEqual(
    problems.map((problem) => expect.stringMatching(problem)),
  );
});

it.each([
  [['src'], 'src/a/b.ts', true],
  [['src/a.ts'], 'src/a.ts', true],
  [['.'], '.github/ci.yml', true],
  [['src'], 'src2/a.ts', false],
  [['src/a.ts'], 'src', false],
  [['src'], 'SRC/a.ts', false],
  [[], 'a.ts', false],
])('%j owns %s: %s', (owns, path, expected) => {
  expect(boundaryOf(owns)(path)).toBe(expected);
});
