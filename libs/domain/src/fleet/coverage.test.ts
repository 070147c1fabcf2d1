import { describe, expect, it } from '@jest/globals';
import { child, Driver, LADDER, plan } from '../../test/driver';
import { viewRun } from '../view/run-view';
import { attestedQueues } from './attestation';
import { coverageOf, obstaclesTo, stopsWaiting } from './coverage';
import { viewFleet } from './fleet-view';
import { waitsOf } from './waits';

const defect = (check, tier = undefined) => ({ check, tier, message: `Fix ${tier ?? check}.` });
const worker = (service, defects = [], more = {}) => ({
  ...{ id: `${service}-1`, service, tiers: ['fable', 'sonnet'], slots: 4, toolchains: [] },
  ...{ defects, expiresInMs: 1, ...more },
});
const executor = (defects, more) => worker('executor', defects, more);
const SONNET = { service: 'executor', tier: 'sonnet' };
const LAPSED = { expiresInMs: 0 };

it.each([
  ['gatekeeper', [], ['fable', 'sonnet', null]],
  ['gatekeeper', [defect('git')], []],
  ['gatekeeper', [defect('disk')], []],
  ['gatekeeper', [defect('schema')], []],
  ['gatekeeper', [defect('sandbox')], []],
  ['gatekeeper', [defect('key')], [null]],
  ['gatekeeper', [defect('access')], [null]],
  ['gatekeeper', [defect('models', 'fable')], ['sonnet', null]],
  ['executor', [defect('models', 'haiku')], ['fable', 'sonnet']],
  ['gateway', [defect('sandbox'), defect('key')], [null]],
  ['gateway', [defect('git')], []],
])('a %s with %j is attested for %j', (service, defects, tiers) => {
  expect(attestedQueues(worker(service, defects)).map(({ tier }) => tier)).toEqual(tiers);
});

it.each([
  ['a fit worker', [executor()], 'attested', null],
  ['one fit among unfit', [executor([defect('git')]), executor()], 'attested', null],
  ["another tier's missing model", [executor([defect('models', 'fable')])], 'attested', null],
  ['its missing model', [executor([defect('models', 'sonnet')])], 'unfit', /"sonnet"\. Fix sonnet/],
  [
    'each cause, once',
    [executor([defect('git')]), executor([defect('git'), defect('key')])],
    'unfit',
    /\. Fix git\. Fix key\.$/,
  ],
  ['an expired attestation', [executor([], LAPSED)], 'absent', /executor-1 has stopped renewing/],
  ['an unfit beside an expired', [executor([], LAPSED), executor([defect('git')])], 'unfit', /git/],
  ['other tiers only', [executor([], { tiers: ['fable'] })], 'absent', /executor --tiers sonnet`/],
  ['other services only', [worker('planner')], 'absent', /None is running/],
])('coverage with %s', (_, fleet, state, reason) => {
  expect(coverageOf(SONNET, fleet)).toEqual({
    ...{ ...SONNET, state },
    reason: reason && expect.stringMatching(reason),
  });
});

it.each([
  ['no worker yet', [], []],
  ['a service that is fit for nothing', [executor([defect('disk')])], ['Fix disk.']],
  ['a fit worker beside it', [executor([defect('disk')]), executor()], []],
  ['an unfit one that has gone', [executor([defect('disk')], LAPSED)], []],
  ['a gatekeeper that can only run checks', [worker('gatekeeper', [defect('key')])], ['Fix key.']],
  ['a tier that a plan may not use', [executor([defect('models', 'sonnet')])], []],
  [
    'the tier of every first step',
    [worker('planner', [defect('models', 'fable')])],
    ['Fix fable.'],
  ],
  ['a gateway that cannot deliver', [worker('gateway', [defect('git')])], ['Fix git.']],
  ['a gateway that needs no key', [worker('gateway', [defect('key')])], []],
])('obstacles to a submission: %s', (_, fleet, obstacles) => {
  expect(obstaclesTo(LADDER, fleet)).toEqual(obstacles);
});

it.each([
  ['an optional step, for an unfit worker', 'preview', 0, [['disk']], true],
  ['an optional step, for one that may yet start', 'preview', 60_000, [], false],
  ['an optional step, in line for a fit one', 'preview', 60_000, [['disk'], []], false],
  ['a needed step, for what may pass', 'exec', 60_000, [['disk']], false],
  ['a needed step, when every key is rejected', 'exec', 7501, [['access'], ['access']], true],
  ['the same, before the keys were tried again', 'exec', 7500, [['access']], false],
  ['a needed step, when one key is good', 'exec', 60_000, [['access'], ['disk']], false],
])('stops waiting: %s', (_, kind, now, checks, expected) => {
  const fleet = checks.map((own) => executor(own.map((check) => defect(check))));

  expect(stopsWaiting({ kind, openedAt: 0 }, SONNET, fleet, now)).toBe(expected);
});

describe('a run', () => {
  const { run, now } = Driver.planned(plan([child('a'), child('b')]));
  const [{ id: stepId }] = run.steps.values();
  const viewWith = (fleet, step = {}) => {
    const waits = waitsOf([{ ...SONNET, stepId, holderSaid: null, ...step }], fleet);
    const { status, reason, nodes } = viewRun(
      run,
      { spentNanos: 0, unconfirmedNanos: 0, waits },
      now,
    );
    return [status, reason, ...nodes.slice(1).map((node) => `${node.status}: ${node.detail}`)];
  };
  const EXECUTING = 'running: executing';
  const UNFIT = 'No executor is attested for tier "sonnet". Fix git.';

  it.each([
    ['in line for a fit worker', [executor()], {}, null, EXECUTING],
    ['with none', [executor([defect('git')])], {}, UNFIT, `waiting: ${UNFIT}`],
    ['whose model is limited', [executor()], { holderSaid: 'Limited.' }, null, 'waiting: Limited.'],
    ['that has since ended', [], { stepId: 'gone' }, null, EXECUTING],
  ])('shows a step %s', (_, fleet, step, reason, node) => {
    expect(viewWith(fleet, step)).toEqual(['running', reason, node, EXECUTING]);
  });
});

it('counts the slots of attested workers, and every step that is held', () => {
  const workers = [
    executor([defect('models', 'fable')]),
    executor([], { id: 'gone', ...LAPSED }),
    worker('gateway'),
  ];
  const holdings = [
    { ...SONNET, workerId: 'executor-1', steps: 3 },
    { ...SONNET, workerId: 'gone', steps: 1 },
  ];

  const view = viewFleet({ workers, holdings }, ['fable', 'sonnet'], { models: [], now: 0 });

  expect(view.workers).toMatchObject([
    { attested: true, problems: ['Fix fable.'], queues: [{ slots: 0 }, { slots: 4, busy: 3 }] },
    { attested: false, problems: [expect.stringContaining('stopped renewing')] },
  ]);
  expect(view.queues.filter(({ state }) => state !== 'absent')).toMatchObject([
    { service: 'gateway', tier: null, state: 'attested', slots: 4, busy: 0 },
    { service: 'executor', tier: 'fable', state: 'unfit', slots: 0, busy: 0 },
    { ...SONNET, state: 'attested', slots: 4, busy: 4 },
  ]);
});
