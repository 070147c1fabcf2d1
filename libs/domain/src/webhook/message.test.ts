import { expect, it } from '@jest/globals';
import { webhookFor, webhookIdOf } from '..';
import { child, Driver, GOAL, plan } from '../../test/driver';

const ORIGIN = 'https://echelon.example.com';

/** Keeps what each decision would send. */
class Told extends Driver {
  take(decided) {
    super.take(decided);
    this.told ??= [];
    const message = webhookFor(decided, 2e9, ORIGIN);
    if (message) this.told.push({ id: webhookIdOf(decided.run), ...message });
  }

  plan(keys, more = {}) {
    this.finish('refine root');
    this.finish('plan root', { type: 'planned', plan: plan(keys.map((key) => child(key, more))) });
  }
}

const question = (text) => ({ question: text, options: ['A', 'B'], recommended: 'A', reason: '.' });
const form = (label) => ({ kind: 'choice', label, options: ['A', 'B'], recommended: 'A' });
const halted = { type: 'halted', reason: 'The key is rejected.' };

it.each([
  { rule: 'nothing while a run goes on', act: (run) => run.plan(['a', 'b']), told: [] },
  {
    rule: 'a success, and not its poll',
    act: (run) => [run.plan(['a']), run.complete()],
    told: ['run.succeeded'],
  },
  {
    rule: 'nothing more when the poll is answered',
    act: (run) => [run.plan(['a']), run.complete(), run.answer({ ratings: [5, 5, 5] })],
    told: ['run.succeeded'],
  },
  {
    rule: 'each end of a run that is reopened',
    act: (run) => [
      run.plan(['a']),
      run.complete(),
      run.edit('root/a', 'brief', 'Again.'),
      run.send({ type: 'cancel' }),
    ],
    told: ['run.succeeded', 'run.cancelled'],
  },
  {
    rule: 'a stuck node, and the failure that skipping it brings',
    act: (run) => [
      run.finish('refine root', { type: 'failed', reason: 'No.' }),
      run.answer({ action: 'skip' }),
    ],
    told: ['run.needs_person stuck', 'run.failed'],
  },
  {
    rule: 'a plan to approve',
    input: { approvePlan: true },
    act: (run) => [run.plan(['a', 'b']), run.tick(1000)],
    told: ['run.needs_person plan'],
  },
  {
    rule: 'a budget stop once, though it both pauses and raises an item',
    input: { budgetMinutes: 1 },
    act: (run) => run.tick(60_000),
    told: ['run.needs_person budget'],
  },
  {
    rule: "a provider's pause, which raises no item",
    act: (run) => run.finish('refine root', halted),
    told: ['run.needs_person provider'],
  },
  {
    rule: 'a pull request that fails after the success',
    act: (run) => {
      run.plan(['a']);
      run.complete();
      run.send({ type: 'pull-request', target: {} });
      run.finish('publish root', { type: 'failed', reason: 'GitHub answered 403.' });
    },
    told: ['run.succeeded', 'run.needs_person pull-request'],
  },
  { rule: "nothing of a person's own pause", act: (run) => run.send({ type: 'pause' }), told: [] },
  {
    rule: 'the first question of a series, and the goal',
    input: { interactive: true },
    act: (run) => {
      const commands = { setup: [], checks: [], targets: [] };
      const questions = ['One?', 'Two?'].map(question);
      run.finish('refine root', { type: 'refined', goal: GOAL, questions, commands });
      run.finish('form root', { type: 'rendered', forms: ['One?', 'Two?'].map(form) });
      run.answer({ answer: 'A' });
      run.answer({ answer: 'A' });
    },
    told: ['run.needs_person question', 'run.needs_person goal'],
  },
])('tells $rule', ({ input, act, told }) => {
  const run = new Told(input);

  act(run);

  const kindsOf = ({ needs = [] }) => needs.map(({ kind }) => kind);
  expect(run.told.map(({ type, data }) => [type, ...kindsOf(data)].join(' '))).toEqual(told);
  expect(new Set(run.told.map(({ id }) => id)).size).toBe(told.length);
});

it('makes one small message of many long items', () => {
  const run = new Told({ maxConcurrency: 12 });
  run.plan([...'abcdefghijkl']);
  const outcome = { type: 'failed', reason: 'x'.repeat(100_000) };
  const reports = [...run.run.steps.keys()].map((stepId) => ({
    stepId,
    outcome,
    costNanos: 0,
    tokens: 0,
  }));

  run.send({ type: 'reports', reports });

  expect(run.told).toMatchObject([
    {
      data: {
        run: { url: `${ORIGIN}/runs/run`, spentUsd: 2 },
        needs: { length: 10 },
        moreNeeds: 2,
      },
    },
  ]);
  expect(JSON.stringify(run.told).length).toBeLessThan(10_000);
});

it('leaves out an item that its own decision has closed', () => {
  const { run } = new Driver();
  const attention = { id: 'stuck-9', kind: 'stuck', nodeId: 'root', message: 'Gone.' };

  expect(
    webhookFor({ run, events: [{ type: 'attention.raised', attention }] }, 0, null),
  ).toBeNull();
});
