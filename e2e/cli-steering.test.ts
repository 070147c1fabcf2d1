// Steering a run with no terminal. The tests take one run from its questions to its reopening.
import { join } from 'node:path';
import { beforeEach, describe, expect, it } from '@jest/globals';
import { idIn, person, script } from './support/person';
import { filesOn, writeFiles } from './support/repository';
import { leaf } from './support/stack';

describe('steering from a script', () => {
  const { home, echelon, type } = person();
  const shown = async (...args) =>
    JSON.parse((await echelon(['show', id, ...args, '--json'])).stdout);
  let id;
  let last;

  beforeEach(() =>
    script({
      questions: [{ question: 'What is the flag called?', recommended: '--tag' }],
      root: {
        risks: [{ probe: 'poc', description: 'Is it fast?' }],
        children: [
          leaf('a', { approval: true }),
          leaf('b', { revised: { attempts: [{ write: { 'b.txt': 'again\n' } }] } }),
        ],
      },
    }),
  );

  it('exits 3 at each item, and the command that it prints goes on', async () => {
    const flags = ['--interactive', '--approval-policy', 'All.', '--budget-usd', '0.001'];
    last = await echelon(['run', 'Add tags', ...flags]);
    id = idIn(last);
    last = await echelon(['answer', id, '15']);
    expect(last.stdout).toMatch(/of \$15.00[^]*Question 1 of 1[^]*Recommended: --tag/);

    for (const [words, next] of [
      [' --recommended', /Done when/],
      [' goal-', /Approve the plan of 2 leaves/],
    ]) {
      expect(last.exitCode).toBe(3);
      last = await type(last.stdout, words);
      expect(last.stdout).toMatch(next);
    }
    const plan = await type(last.stdout, ` show ${id}`);
    expect(plan.stdout).toMatch(
      /Risk 0 \(poc\)[^]*your approval[^]*never executed[^]*Budget +\$15/,
    );
  });

  it('takes an edited finding, and then the plan and the work to a branch', async () => {
    expect((await echelon(['skip-previews', id])).exitCode).toBe(0);
    last = await echelon(['edit', id, 'root', '--field', 'finding', 'It is slow.']);
    expect(last.exitCode).toBe(3);
    expect((await shown('root')).node.plan.risks[0].finding.report).toBe('It is slow.');

    last = await echelon(['answer', id, 'approve']);
    expect((await type(last.stdout, ` diff ${id} root/a`)).stdout).toMatch(
      /^\+\+\+ b\/a.txt\n.*\n\+a$/m,
    );
    last = await type(last.stdout, ' approval-');
    expect(last.exitCode).toBe(0);

    const rated = await type(last.stdout.replace('N N N', '5 5 1 --json'), '5 5 1');
    expect(JSON.parse(rated.stdout).scores.humanPoll).toBeCloseTo(2 / 3);
  });

  it('reopens the finished run with text from a file, read as a clean one', async () => {
    writeFiles(home, { 'brief.md': '\ufeffSay it\r\nagain.\r\n' });

    last = await echelon(['edit', id, 'b', '--file', join(home, 'brief.md'), '--json']);

    expect(last.exitCode).toBe(0);
    expect(last.stderr).toMatch(/The run is reopened[^]*root\/b.*v2/);
    expect(filesOn(JSON.parse(last.stdout))).toMatchObject({ 'a.txt': 'a\n', 'b.txt': 'again\n' });
    expect((await shown('b')).node.brief).toBe('Say it\nagain.\n');
    const first = await echelon(['show', id, 'b', '--version', '1']);
    expect(first.stdout).toMatch(/version 1[^]*1: ended by operator[^]*2: the present one/);
    const diffs = [[], ['--version', '1']].map((flags) => echelon(['diff', id, 'b', ...flags]));
    const added = (await Promise.all(diffs)).map(({ stdout }) => stdout.match(/^\+\w+/gm));
    expect(added).toEqual([['+again'], ['+b']]);
  });

  it('keeps the text of a stale edit, and the command that it prints sends it', async () => {
    const stale = echelon(['edit', id, 'b', '--version', '1', '--field', 'preview']);
    stale.stdin.end('Two lines.\n');
    const { exitCode, stderr } = await stale;
    expect(exitCode).toBe(2);
    expect(stderr).toContain('root/b has changed since version 1');

    expect((await type(stderr, ' --file ')).exitCode).toBe(0);
    expect((await shown('b')).node).toMatchObject({
      version: 3,
      preview: { text: 'Two lines.\n' },
    });
  });

  it('has a node done again with --invalidate', async () => {
    expect((await echelon(['edit', id, 'root/b', '--invalidate'])).exitCode).toBe(0);

    expect((await shown('b')).versions[2].ending.reason).toContain('done again');
  });

  it.each([
    [['show', 'c'], /no node "c". It has root, root\/a, root\/b/],
    [['show', 'b', '--version', '9'], /no version 9/],
    [['diff', 'b', '--version', '9'], /no version 9/],
    [['diff', 'c'], /no node "c"/],
    [['edit', 'b', '--field', 'plan', 'x'], /is a leaf/],
    [['edit', 'root', '--field', 'finding', '--risk', '4', 'x'], /--risk 0 +Is it fast/],
    [['edit', 'b', '--file', 'nowhere'], /Cannot read .*nowhere/],
    [['edit', 'b', ' '], /text is empty/],
    [['answer', 'plan-1', 'approve'], /not open|not waiting/],
  ])('exits 2 for %j', async ([command, ...args], message) => {
    const { exitCode, stderr } = await echelon([command, id, ...args]);

    expect(stderr).toMatch(message);
    expect(exitCode).toBe(2);
  });
});
