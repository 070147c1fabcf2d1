import type { RunView } from '@echelon/domain';
import { describe, expect, it } from '@jest/globals';
import { CONTROL, HOSTILE, runView } from '../test/views';
import { shellLine } from './hint';
import { nextSteps, type Standing } from './next-steps';

const stuck = { id: 'a7', kind: 'stuck', nodeId: 'root/api', message: HOSTILE };

function stepsFor(view: Partial<RunView>, rest: Partial<Standing> = {}): string {
  const standing = { view: runView(view), bundle: null, log: null, ...rest };
  return nextSteps(standing, (...args) => shellLine('echelon', ...args)).join('\n');
}

const commandsIn = (text: string): string[] => text.match(/(?<=^ {2})(echelon|git) .*/gm) ?? [];

describe('nextSteps', () => {
  it.each([
    ['usd', 'echelon budget r1 --usd 40'],
    ['minutes', 'echelon budget r1 --minutes 15'],
    ['day', 'echelon resume r1'],
    ['provider', 'echelon resume r1'],
    ['person', 'echelon resume r1'],
  ] as const)('lifts a pause for %s with `%s`', (pauseCause, command) => {
    const text = stepsFor({ status: 'paused', budgetMinutes: 7.5, pauseCause });

    expect(commandsIn(text)).toEqual([command, 'echelon cancel r1']);
  });

  it('offers each answer to a stuck node, and quotes its reason safely', () => {
    const text = stepsFor({ status: 'waiting', attention: [stuck] });

    expect(commandsIn(text)).toEqual([
      "echelon answer r1 a7 retry --note ''",
      'echelon answer r1 a7 skip',
      'echelon cancel r1',
    ]);
    expect(text).not.toMatch(CONTROL);
  });

  it.each(['root', 'root/_seams'])('offers no skip of %s, which would fail the run', (nodeId) => {
    const text = stepsFor({ status: 'waiting', attention: [{ ...stuck, nodeId }] });

    expect(commandsIn(text)).toEqual(["echelon answer r1 a7 retry --note ''", 'echelon cancel r1']);
  });

  it("offers a reopened run's open item, and not its old branch", () => {
    const attention = [{ id: 'approval-9', kind: 'approval', nodeId: 'root/a', message: HOSTILE }];
    const text = stepsFor({ status: 'waiting', branch: 'echelon/x', attention });

    expect(commandsIn(text)).toEqual([
      'echelon show r1 root/a',
      'echelon diff r1 root/a',
      'echelon approve r1 approval-9',
      "echelon reject r1 approval-9 --note ''",
      'echelon cancel r1',
    ]);
    expect(text).not.toMatch(CONTROL);
  });

  it('quotes a path for the shell', () => {
    const text = stepsFor({ status: 'succeeded', branch: 'echelon/x', repo: "/tom's shop" });

    expect(commandsIn(text)).toContain(`git -C '/tom'\\''s shop' merge echelon/x`);
  });

  it('shows the change from the base, as a repository with no commits has no HEAD', () => {
    const text = stepsFor({ status: 'succeeded', branch: 'echelon/x', repo: '/new' });

    expect(commandsIn(text)).toEqual([
      'git -C /new diff aaaaaaaaaaaa..echelon/x',
      'git -C /new merge echelon/x',
    ]);
  });

  it('fetches from the bundle when the repository is remote', () => {
    const text = stepsFor({ status: 'succeeded', branch: 'echelon/x' }, { bundle: '/d/r1.bundle' });

    expect(commandsIn(text)).toEqual(['git fetch /d/r1.bundle echelon/x:echelon/x']);
  });

  it('has nothing to offer for a cancelled run', () => {
    expect(stepsFor({ status: 'cancelled' })).toBe('');
  });
});
