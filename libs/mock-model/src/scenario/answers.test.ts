import { goalSchema, previewSchema, reportSchema, tierFitSchema } from '@echelon/domain';
import { expect, it } from '@jest/globals';
import type { ScenarioNode } from '..';
import { play, writes } from '../test/play';

const TREE: ScenarioNode = {
  checks: ['npm test'],
  review: true,
  risks: [{ probe: null }],
  children: [
    {
      key: 'api',
      checks: ['npm run api'],
      seams: { 'types.ts': 'type A = 1' },
      risks: [{ probe: 'poc' }],
      children: [
        { key: 'late', dependsOn: ['early'], ...writes('api.ts', 'late') },
        { key: 'early', ...writes('api.ts', 'early') },
      ],
    },
    {
      key: 'ui',
      tier: 'opus',
      dependsOn: ['api'],
      risks: [{ probe: 'research', impact: 'changes' }],
      attempts: [
        { write: { 'stray.ts': '' }, review: 'trivial', feedback: 'Rename it.' },
        { write: { 'ui.ts': '', 'old.ts': null } },
      ],
    },
  ],
};

it('refines to a valid goal, taking what the scenario gives', async () => {
  const { ask } = await play({}, { prompt: 'word '.repeat(9000), goal: { criteria: ['Works'] } });

  expect(goalSchema.parse(await ask({ step: 'refine' })).criteria).toEqual(['Works']);
});

it('plans the children, with default ownership and each gate declared once', async () => {
  const { plan } = await play(TREE);

  const root = await plan();

  expect(root).toMatchObject({
    checks: ['npm test'],
    review: true,
    children: [
      { key: 'api', kind: 'chunk', owns: ['types.ts', 'api.ts'], checks: ['npm run api'] },
      { key: 'ui', kind: 'leaf', owns: ['ui.ts', 'old.ts'], dependsOn: ['api'], tier: 'opus' },
    ],
  });
  expect(root.children[0]).not.toHaveProperty('tier');
  expect(await plan('root/api')).toMatchObject({ checks: [], risks: [{ probe: 'poc' }] });
});

it("lists a leaf's risks after its lead's, and probes them by that index", async () => {
  const { ask, plan } = await play(TREE);

  expect((await plan()).risks).toMatchObject([{ probe: null }, { probe: 'research' }]);
  expect(await ask({ step: 'probe', risk: 1 })).toMatchObject({ impact: 'changes' });
  expect(await ask({ step: 'probe', node: 'root/api', risk: 0 })).toMatchObject({
    impact: 'confirms',
  });
});

it('previews a leaf by its title', async () => {
  const { ask } = await play({ title: 'Add a button' });

  const { preview } = previewSchema.parse(await ask({ step: 'preview', node: 'root/main' }));

  expect(preview).toContain('Add a button');
});

it('reviews the attempt that is named, repeating the last', async () => {
  const { ask } = await play(TREE);
  const review = (attempt: number) => ask({ step: 'review', node: 'root/ui', attempt });

  expect(await review(1)).toEqual({
    verdict: 'trivial',
    feedback: 'Rename it.',
    waivers: [],
    beyondTier: false,
  });
  expect(await review(5)).toMatchObject({ verdict: 'approve' });
});

it('scores with the misfits that the scenario lists', async () => {
  const misfits = [{ nodeId: 'root/main', fit: 'too-weak' as const, reason: 'It struggled.' }];
  const { ask } = await play({}, { misfits });

  expect(tierFitSchema.parse(await ask({ step: 'score' }))).toEqual({ misfits });
  expect(await (await play({})).ask({ step: 'score' })).toEqual({ misfits: [] });
});

it('gives a childless root one leaf, which takes its attempts', async () => {
  const { ask, plan } = await play({ attempts: [{ write: { a: '' }, blocked: 'No such API' }] });

  expect((await plan()).children).toMatchObject([{ key: 'main', kind: 'leaf', owns: ['a'] }]);
  expect(reportSchema.parse(await ask({ step: 'exec', node: 'root/main' }))).toMatchObject({
    status: 'blocked',
    summary: 'No such API',
  });
});

it('executes a chunk as the sum of its descendants, in dependency order', async () => {
  const { edits } = await play(TREE);

  expect(await edits('root/api')).toEqual([
    { file_path: 'types.ts', content: 'type A = 1' },
    { file_path: 'api.ts', content: 'late' },
  ]);
});

it('fans out without end, each chunk writing inside its own folder', async () => {
  const { edits, plan } = await play({ fanOut: 10, owns: ['src'] });

  const { children } = await plan('root/part-2/part-10');

  expect(children).toHaveLength(10);
  expect(children[2]).toMatchObject({ kind: 'chunk', owns: ['src/part-2/part-10/part-3'] });
  expect(await edits('root/part-2/part-10/part-3')).toMatchObject([
    { file_path: 'src/part-2/part-10/part-3/result.txt' },
  ]);
});

it('follows the revision from version 2, changing only the briefs whose scripts change', async () => {
  const same = { key: 'same', ...writes('same') };
  const { edits, plan } = await play({
    children: [same, { key: 'b', ...writes('old') }],
    revised: { children: [same, { key: 'b', ...writes('new') }, { key: 'c', ...writes('c') }] },
  });

  const [before, after] = [(await plan()).children, (await plan('root', 3)).children];

  expect(after[0]?.brief).toBe(before[0]?.brief);
  expect(await edits('root/b', before[1]?.brief, 2)).toMatchObject([{ file_path: 'old' }]);
  expect(await edits('root/b', after[1]?.brief, 1)).toMatchObject([{ file_path: 'new' }]);
  expect(await edits('root/c')).toMatchObject([{ file_path: 'c' }]);
});

it.each([
  [{ step: 'exec', node: 'root/nope' }, 'no node "root/nope"'],
  [{ step: 'plan', node: 'root/ui' }, 'no plan for "root/ui"'],
  [{ step: 'probe', risk: 2 }, 'no risk 2'],
  [{ step: 'probe' }, 'x-echelon-risk'],
  [{ step: 'dance' }, 'no script for the step "dance"'],
  [{ step: null }, 'x-echelon-step'],
])('says what the scenario lacks for %j', async (caller, problem) => {
  const { ask } = await play(TREE);

  await expect(ask(caller)).rejects.toMatchObject({
    status: 400,
    apiMessage: expect.stringContaining(problem),
  });
});
