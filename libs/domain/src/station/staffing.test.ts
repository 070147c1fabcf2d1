import { describe, expect, it } from '@jest/globals';
import { choicesOf } from '..';
import { child, Driver, plan, STREAM } from '../../test/driver';

const chain = (more = {}, last = {}) => [
  child('a', more),
  child('b', { dependsOn: ['a'], ...more }),
  child('c', { dependsOn: ['b'], ...more, ...last }),
];
const staffed = (children, stream) =>
  Driver.planned(plan(children, stream && { stream: { ...STREAM, ...stream } }));

const DEAR = { sharedTokens: 2000, ownTokens: 40_000 };
const SLOW = { estimate: { tokens: 1, costUsd: 1, minutes: 16 } };

it.each([
  ['is sub-agents by default', chain(), undefined, 'sub-agents', /no ground/],
  ['is sub-agents if every answer is no', chain(), {}, 'sub-agents', /no ground/],
  [
    'gives an owner, whatever it costs',
    chain(),
    { ...DEAR, needs: 'one-owner' },
    'station',
    /owner/,
  ],
  [
    'gives a branch, whatever it costs',
    chain(),
    { ...DEAR, needs: 'own-branch' },
    'station',
    /branch/,
  ],
  ['keeps a lasting stream if cheaper', chain(), { isLasting: true }, 'station', /save \$0\.\d+/],
  ['keeps a wide stream if cheaper', chain(), { changesManyFiles: true }, 'station', /save/],
  ['starts afresh if cheaper', chain(), { ...DEAR, isLasting: true }, 'sub-agents', /Fresh/],
  ['counts a cache that expires', chain(SLOW), { isLasting: true }, 'sub-agents', /Fresh/],
  [
    'sees no saving across tiers',
    chain({}, { tier: 'opus' }),
    { isLasting: true },
    'sub-agents',
    /tier/,
  ],
  ['leaves read-only work', chain({ owns: [] }), { needs: 'one-owner' }, 'sub-agents', /read-only/],
  [
    'leaves questions',
    chain(),
    { needs: 'one-owner', expectsQuestions: true },
    'sub-agents',
    /questions/,
  ],
  [
    'takes shared paths for a chain',
    chain({ dependsOn: [], owns: ['x'] }),
    { needs: 'one-owner' },
    'station',
    /owner/,
  ],
])('%s', (_, children, stream, by, reason) => {
  const { staffing } = staffed(children, stream).events.find(({ type }) => type === 'node.staffed');
  expect(staffing).toMatchObject({ by, reason: expect.stringMatching(reason) });
});

it.each([
  ['one leaf', [child('a')]],
  ['leaves side by side', chain({}, { dependsOn: ['a'] })],
  ['a chain that holds a chunk', chain({}, { kind: 'chunk' })],
])('gives %s no station', (_, children) => {
  expect(staffed(children, { needs: 'one-owner' }).run.nodes.get('root').staffing).toBeNull();
});

const verdict = (given) => ({
  type: 'reviewed',
  review: { verdict: given, feedback: 'No.', waivers: [] },
});

it.each([
  ['the next ticket', true, (driver) => driver.complete('root/b'), 'root/c'],
  ['a fix', true, (driver) => driver.finish('review root/b', verdict('substantive')), 'root/b'],
  [
    'an edit of a ticket that it has not seen',
    true,
    (driver) => [driver.edit('root/c', 'brief', 'Other.'), driver.complete('root/b')],
    'root/c',
  ],
  [
    'a wrong approach',
    false,
    (driver) => driver.finish('review root/b', verdict('wrong-approach')),
    'root/b',
  ],
  ['an invalidation', false, (driver) => driver.edit('root/b', 'brief', 'Other.'), 'root/b'],
])('after %s, the conversation goes on: %s', (_, goesOn, act, next) => {
  const driver = staffed(chain(), { needs: 'one-owner' });
  const first = driver.task('exec root/a');
  driver.complete('root/a');
  const second = driver.task('exec root/b');
  driver.finish('exec root/b');
  act(driver);

  const task = driver.task(`exec ${next}`);
  expect(second.conversation).toBe(first.conversation);
  expect(task.conversation === first.conversation).toBe(goesOn);
  expect(goesOn && task.round === second.round).toBe(false);
  const starts = driver.events.filter(({ type }) => type === 'station.started');
  expect(starts.map(({ conversation }) => conversation)).toEqual([
    ...new Set([first.conversation, task.conversation]),
  ]);
});

it.each([
  [
    'Its ticket root/b took a wrong approach.',
    (driver) => driver.finish('review root/b', verdict('wrong-approach')),
  ],
  ['Its ticket root/b was invalidated.', (driver) => driver.edit('root/b', 'brief', 'Other.')],
  ['Its ticket root/a was invalidated.', (driver) => driver.edit('root/a', 'preview', null)],
])('says why a station starts again: %s', (reason, act) => {
  const driver = staffed(chain(), { needs: 'one-owner' });
  driver.complete('root/a');
  driver.finish('exec root/b');
  act(driver);
  driver.complete();

  expect(choicesOf(driver.events)).toMatchObject([
    { nodeId: 'root', choice: 'A station' },
    { nodeId: 'root', reason: 'It takes its first ticket.' },
    { nodeId: 'root', choice: 'A new conversation for its station', reason },
  ]);
});

describe('a later plan', () => {
  const OWN_BRANCH = { ...STREAM, needs: 'own-branch' };
  const chain = [child('a'), child('b', { dependsOn: ['a'] })];
  const more = [child('c', { dependsOn: ['b'] })];
  const replanning = () => {
    const driver = Driver.planned(plan(chain, { stream: OWN_BRANCH }));
    driver.edit('root', 'plan', 'One more.');
    return driver;
  };

  it('is shown what was said of the chain', () => {
    expect(replanning().task('plan root').present.stream).toEqual(OWN_BRANCH);
  });

  it.each([
    ['keeps the station with the leaves', plan(more, { keep: ['a', 'b'] }), 'station', true],
    ['can give it up', plan(more, { keep: ['a', 'b'], stream: STREAM }), 'sub-agents', false],
    ['starts anew if it keeps no leaf', plan(chain), 'sub-agents', false],
  ])('%s', (_rule, next, by, hasOwnBranch) => {
    const driver = replanning();
    driver.finish('plan root', { type: 'planned', plan: next });

    expect(driver.run.nodes.get('root').staffing).toMatchObject({ by, hasOwnBranch });
  });
});
