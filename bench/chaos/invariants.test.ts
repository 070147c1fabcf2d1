import { expect, it } from '@jest/globals';
import { violationsOf } from './invariants.js';

const events = [1, 2, 3].map((seq) => ({ seq }));
const run = {
  id: 'r',
  seq: 3,
  status: 'succeeded',
  attention: [],
  nodes: [{ id: 'a', attempts: 1 }],
};
const money = { billed: 5, spent: 5, reserved: 0, budget: 5 };
const stored = { turn: 't', at: 0, isStored: true };
const lost = (at) => ({ turn: 't', at, isStored: false });
const CALM = {
  ...{ number: 1, run, tree: 'tree', events, heard: events },
  ...{ readings: [money], purchases: [stored], strays: [] },
};
const FAULTS = [{ kind: 'freeze a worker', endedAt: 10_000 }];

it.each([
  ['nothing', {}, null],
  ['a run that stalled', { run: { ...run, status: 'running' } }, 'succeeded'],
  ['another tree', { tree: 'other' }, 'same tree'],
  ['a second attempt', { run: { ...run, nodes: [{ id: 'a', attempts: 2 }] } }, 'no attempt lost'],
  ['a missing event', { events: [events[0], events[2], { seq: 4 }] }, 'no gap'],
  ['a log that ends early', { events: [events[0]], heard: [events[0]] }, 'no gap'],
  ['an event heard twice', { heard: [events[0], ...events] }, 'no gap'],
  ['a call that is not charged', { readings: [{ ...money, spent: 4 }] }, 'ledger covers the bill'],
  ['one charged late', { readings: [{ ...money, spent: 4 }, money] }, 'ledger covers the bill'],
  [
    'one never settled',
    { readings: [{ ...money, spent: 4, reserved: 1 }] },
    'ledger covers the bill',
  ],
  ['a budget passed', { readings: [{ ...money, reserved: 1 }, money] }, 'ledger within the budget'],
  ['a lost turn bought again', { purchases: [lost(0), stored] }, null],
  [
    'a stored turn bought again',
    { purchases: [stored, lost(5000)] },
    'no stored turn bought twice',
  ],
  ["a woken worker's call", { purchases: [stored, lost(10_100)] }, null],
  ['replies that cannot be traced', { purchases: [lost(0)] }, 'no stored turn bought twice'],
  ['a process that lives on', { strays: [{ pid: 1 }] }, 'no process left'],
])('the chaos harness judges %s', (_, change, broken) => {
  expect(violationsOf({ ...CALM, ...change }, CALM, FAULTS)).toEqual(
    broken ? [expect.stringContaining(`breaks "${broken}"`)] : [],
  );
});
