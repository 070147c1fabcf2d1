import { replanSchema } from '@echelon/domain';
import { expect, it } from '@jest/globals';
import type { ScenarioNode } from '..';
import { play, writes } from '../test/play';

const leaf = (key: string, path = key, more: ScenarioNode = {}) => ({
  key,
  ...writes(path),
  ...more,
});

it("declares the root's gates on its plan, and a child's on its entry", async () => {
  const gates = { approval: true, reviewTier: 'opus', showcase: { kind: 'api' } } as const;
  const chunk = { key: 'a', ...gates, approvalPolicy: 'Ask', covers: [2], children: [leaf('x')] };
  const { plan } = await play({ ...gates, children: [chunk, leaf('b')] });

  expect(await plan()).toMatchObject({
    ...gates,
    children: [
      { ...gates, approvalPolicy: 'Ask', covers: [2] },
      { approval: false, covers: [1] },
    ],
  });
  expect(await plan('root/a')).toMatchObject({ approval: false });
});

it('invalidates each version of a plan that has a next, and reaffirms all else', async () => {
  const { ask, plan } = await play({
    children: [leaf('a', 'a', { revised: writes('b') })],
    revised: { children: [leaf('b')], revised: { children: [leaf('c')], redo: ['c'] } },
  });
  const replan = async (version: number, node = 'root') =>
    replanSchema.parse(await ask({ step: 'replan', node, version }));

  expect(await replan(1)).toMatchObject({ decision: 'invalidated', plan: await plan('root', 2) });
  expect(await replan(2)).toMatchObject({ plan: { children: [{ key: 'c' }] }, redo: [] });
  expect(await replan(3)).toMatchObject({ decision: 'reaffirmed', redo: ['c'] });
  expect(await replan(1, 'root/a')).toMatchObject({ decision: 'reaffirmed' });
});

it('words a risk anew only when the script that carries it changes', async () => {
  const risks = [{ probe: 'poc' as const }];
  const same = leaf('same', 'same', { risks });
  const { plan } = await play({
    risks,
    children: [same],
    revised: { risks: [...risks, ...risks], children: [same] },
  });

  const [before, after] = [(await plan()).risks, (await plan('root', 2)).risks];

  expect(after[0]).not.toEqual(before[0]);
  expect(after[2]).toEqual(before[1]);
});

it('gives a node the paths of its own revisions too', async () => {
  const { plan, edits } = await play({
    children: [
      leaf('a', 'old', { revised: writes('new') }),
      { key: 'b', children: [leaf('x')], revised: { children: [leaf('y')] } },
      { key: 'c', owns: ['src'], revised: {} },
    ],
  });

  const { children } = await plan();

  expect(children.map(({ owns }) => owns)).toEqual([['old', 'new'], ['x', 'y'], ['src']]);
  expect(await edits('root/c', 'Mine', 2)).toMatchObject([{ file_path: 'src/result.txt' }]);
});

it('picks the script of a child that both its lead and a person revise', async () => {
  const same = leaf('same', 'same-1', { revised: writes('same-2') });
  const { plan, edits } = await play({
    children: [same, leaf('b', 'old-1', { revised: writes('old-2') })],
    revised: {
      children: [
        same,
        leaf('b', 'new-1', { revised: writes('new-2') }),
        leaf('c', 'c-1', { revised: writes('c-2') }),
      ],
    },
  });
  const [before, after] = [await plan(), await plan('root', 2)];
  const [oldBrief, newBrief] = [before.children[1]?.brief, after.children[1]?.brief];

  for (const [key, version, quoted, path] of [
    ['same', 1, after.summary, 'same-1'],
    ['same', 2, 'Mine', 'same-2'],
    ['c', 1, after.summary, 'c-1'],
    ['b', 1, `${oldBrief} ${newBrief}`, 'old-1'],
    ['b', 2, `${oldBrief} ${newBrief}`, 'new-1'],
    ['b', 1, newBrief, 'new-1'],
    ['b', 2, 'Mine', 'old-2'],
    ['b', 2, `Mine ${before.summary}`, 'old-2'],
    ['b', 3, `Mine ${before.summary}`, 'old-2'],
    ['b', 3, `Mine ${after.summary}`, 'new-2'],
  ] as const) {
    expect(await edits(`root/${key}`, quoted, version)).toMatchObject([{ file_path: path }]);
  }
});

it('plans and executes the revision of a chunk whose brief a person replaced', async () => {
  const { plan, edits } = await play({
    children: [
      { key: 'a', children: [leaf('x', 'old')], revised: { children: [leaf('x', 'new')] } },
    ],
  });

  const [child] = (await plan('root/a', 2, 'Mine')).children;

  expect(await edits('root/a/x', child?.brief, 2)).toMatchObject([{ file_path: 'new' }]);
});

it("revises a childless root's one leaf, whichever of the two is edited", async () => {
  const { plan, edits } = await play({ ...writes('old'), revised: writes('new') });
  const [before, after] = [await plan(), await plan('root', 2)];

  for (const quoted of [after.children[0]?.brief, `Mine ${before.summary}`]) {
    expect(await edits('root/main', quoted, 2)).toMatchObject([{ file_path: 'new' }]);
  }
});
