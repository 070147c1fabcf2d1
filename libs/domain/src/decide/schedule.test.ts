import { expect, it } from '@jest/globals';
import { child, Driver, plan } from '../../test/driver';

const chunk = (key, more = {}) => child(key, { kind: 'chunk', ...more });
const planned = (children, more = {}) => ({ type: 'planned', plan: plan(children, more) });

it('takes a leaf through preview, exec, checks and review, then gates the root', () => {
  const driver = Driver.planned(
    plan([child('a', { checks: ['test'] })], { checks: ['all'], review: true }),
    { previews: true },
  );
  driver.complete();

  expect(
    [...driver.tasks.values()].map(({ kind, nodeId, tier }) => `${kind} ${nodeId} ${tier}`),
  ).toEqual([
    'refine root fable',
    'plan root fable',
    'preview root/a haiku',
    'exec root/a sonnet',
    'check root/a null',
    'review root/a fable',
    'check root null',
    'score root haiku',
    'review root fable',
    'deliver root null',
  ]);
  expect(driver.view).toMatchObject({ status: 'succeeded', branch: 'echelon/do-it-run' });
});

it('plans and previews a dependent at once, but executes it only after its dependency', () => {
  const driver = Driver.planned(plan([child('a'), chunk('b', { dependsOn: ['a'] })]), {
    previews: true,
  });
  driver.finish('plan root/b', planned([child('c', { owns: ['b/c'] })]));
  driver.complete('root/b/c');
  expect(driver.open).toEqual(['preview root/a']);

  driver.complete('root/a');

  expect(driver.task('exec root/b/c')).toMatchObject({
    start: { changes: ['root/a#1'] },
    assignment: { dependencies: [{ id: 'root/a', state: 'done', text: 'Did root/a' }] },
  });
});

it('starts a leaf from its upstream alone, whatever else has finished', () => {
  const driver = Driver.planned(
    plan([
      child('a'),
      child('other'),
      child('b', { dependsOn: ['a'] }),
      child('c', { dependsOn: ['b'] }),
    ]),
  );
  for (const key of ['other', 'a', 'b']) driver.complete(`root/${key}`);

  expect(driver.task('exec root/c').start.changes).toEqual(['root/a#1', 'root/b#1']);
});

it("holds a node's children for its probes, and nothing else", () => {
  const driver = Driver.planned(plan([chunk('a'), child('b')]));
  const risks = [null, 'poc'].map((probe) => ({ description: 'Does it work?', probe }));
  driver.finish('plan root/a', planned([child('c', { owns: ['a'] })], { risks }));
  expect(driver.open).toEqual(['exec root/b', 'probe root/a']);

  driver.finish('probe root/a', { type: 'failed', reason: 'No answer.' });

  expect(driver.open).toEqual(['exec root/b', 'exec root/a/c']);
});

it('makes a leaf of a chunk at maxDepth', () => {
  const driver = Driver.planned(plan([chunk('a')]), { maxDepth: 1 });

  expect(driver.node('root/a')).toMatchObject({ kind: 'leaf', tier: 'sonnet' });
});

it('plans again when another plan took the room, and makes a leaf when there is none', () => {
  const driver = Driver.planned(plan(['a', 'b', 'c'].map((key) => chunk(key))), { maxNodes: 7 });
  const two = (owner) =>
    planned(['x', 'y'].map((key) => child(key, { owns: [`${owner}/${key}`] })));
  driver.finish('plan root/a', two('a'));

  driver.finish('plan root/b', two('b'));
  expect(driver.task('plan root/b').bounds.maxChildren).toBe(1);
  driver.finish('plan root/b', planned([child('x', { owns: ['b'] })]));
  driver.finish('plan root/c', two('c'));

  expect(driver.view.nodes).toHaveLength(7);
  expect(driver.node('root/c').kind).toBe('leaf');
});

it('keeps a bounded number of steps open', () => {
  const driver = Driver.planned(plan(Array.from({ length: 40 }, (_, n) => child(`l${n}`))), {
    previews: true,
    maxConcurrency: 2,
  });
  for (let n = 0; n < 5; n++) driver.finish(`preview root/l${n}`);

  const count = (kind) => driver.open.filter((name) => name.startsWith(kind)).length;
  expect([count('preview'), count('exec')]).toEqual([16, 2]);
});

it("forecasts from the newest plans' estimates", () => {
  const driver = Driver.planned(
    plan([child('a'), chunk('b', { estimate: { tokens: 1, costUsd: 9, minutes: 1 } })]),
  );
  expect(driver.view.predictedUsd).toBe(10);

  driver.finish('plan root/b', planned([child('c', { owns: ['b'] })]));

  expect(driver.view.predictedUsd).toBe(2);
});

it('fails a run that changed nothing', () => {
  const driver = Driver.planned(plan([child('a')]));
  const report = { status: 'done', summary: 'It was there already.', notes: '' };
  driver.finish('exec root/a', {
    type: 'executed',
    report,
    finished: true,
    change: null,
    outside: [],
  });
  driver.complete();

  expect(driver.view).toMatchObject({
    status: 'failed',
    reason: expect.stringContaining('No file was changed'),
  });
});
