import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describeWith, tempDir, until } from '@echelon/testing';
import { describe, expect, it } from '@jest/globals';
import { mainJobTests } from './support/main-job';
import { commitsOn, filesOn, git } from './support/repository';
import { leaf, leaves, nodeIn, told, useStack } from './support/stack';

const stack = useStack();

describe('one process, with queues on its private PostgreSQL', () => mainJobTests(stack));

describe('plans', () => {
  it('runs siblings with overlapping paths in sequence, each on the work before it', async () => {
    const append = (key, more = {}) => ({
      key,
      owns: ['log.txt'],
      attempts: [{ run: [`echo ${key} >> log.txt`] }],
      ...more,
    });
    const run = await stack.run({
      root: { children: [append('a', { dependsOn: ['c'] }), append('b'), append('c')] },
    });

    expect(filesOn(run)).toEqual({ 'log.txt': 'c\na\nb\n' });
  });

  it('runs siblings in sequence if their paths differ only in case and Unicode form', async () => {
    const copy = { run: ['cat caf\u00e9/a > b'] };
    const run = await stack.run({
      root: {
        children: [
          { key: 'a', owns: ['caf\u00e9'], attempts: [{ write: { 'caf\u00e9/a': 'first\n' } }] },
          { key: 'b', owns: ['CAFE\u0301', 'b'], attempts: [copy] },
        ],
      },
    });

    expect(git(run.repo, 'show', `${run.branch}:b`)).toBe('first\n');
  });

  it('sends a bad plan back with its reasons, and asks a person if it stays bad', async () => {
    const run = await stack.run({
      root: {
        children: [leaf('a', { dependsOn: ['b'], tier: 'gold' }), leaf('b', { dependsOn: ['a'] })],
      },
    });

    expect(run).toMatchObject({
      status: 'waiting',
      attention: [{ kind: 'stuck', nodeId: 'root' }],
    });
    expect(run.nodes).toHaveLength(1);
    expect(told(stack.calls('plan')[1])).toMatch(/unknown tier.*a -> b -> a/);
  });

  it('holds exec steps to maxConcurrency', async () => {
    const run = await stack.run(
      { latencyMs: { exec: 150 }, root: { children: leaves(5) } },
      { maxConcurrency: 2 },
    );

    const calls = stack.calls('exec');
    const inFlightAt = (at) =>
      calls.filter((call) => call.startedAt <= at && at < call.endedAt).length;
    expect(run.status).toBe('succeeded');
    expect(Math.max(...calls.map((call) => inFlightAt(call.startedAt)))).toBeLessThanOrEqual(2);
  });

  it("gives every agent but the previewer the repository's instructions", async () => {
    await stack.run({
      files: { 'AGENTS.md': 'Indent with tabs.', 'CLAUDE.md': 'Write in Dutch.' },
      root: { children: [leaf('a')] },
    });

    for (const step of ['refine', 'plan', 'exec', 'review']) {
      expect(told(stack.calls(step)[0])).toMatch(/Indent with tabs.*Write in Dutch/);
    }
  });
});

describe('a planner that always returns ten more chunks', () => {
  const runaway = { root: { fanOut: 10 } };

  it('is stopped by maxDepth', async () => {
    const run = await stack.run(runaway, { maxDepth: 1, previews: false });

    expect(run.status).toBe('succeeded');
    expect(run.nodes.map((node) => node.kind)).toEqual(['root', ...Array(10).fill('leaf')]);
  });

  it('is stopped by maxNodes', async () => {
    const run = await stack.run(runaway, { maxDepth: 10, maxNodes: 25, previews: false });

    expect(run.status).toBe('waiting');
    expect(run.nodes).toHaveLength(21);
    expect(run.attention[0].message).toContain('node limit');
  });

  it('is stopped by the budget', async () => {
    const run = await stack.run(
      { ...runaway, outputTokens: { plan: 5000 } },
      { maxDepth: 10, budgetUsd: 1.5 },
    );

    expect(run).toMatchObject({ status: 'paused', attention: [{ kind: 'budget' }] });
    expect(stack.mock.billedUsd()).toBeLessThanOrEqual(1.5);
  });
});

describe('gates', () => {
  it('fails a change outside the owned paths before any review, and leaves it out', async () => {
    const run = await stack.run({
      files: { 'theirs.txt': 'theirs\n' },
      root: {
        children: [
          {
            key: 'a',
            attempts: [
              { run: ['rm theirs.txt; echo x > stray.txt'], write: { 'a.txt': 'a\n' } },
              { write: { 'a.txt': 'a\n' } },
            ],
          },
        ],
      },
    });

    expect(filesOn(run)).toEqual({ 'a.txt': 'a\n', 'theirs.txt': 'theirs\n' });
    expect(stack.calls('review').map((call) => call.attempt)).toEqual([2]);
    expect(told(stack.calls('exec').at(-1))).toContain('does not own: stray.txt, theirs.txt');
  });

  it("checks the commit, not the executor's workspace", async () => {
    const run = await stack.run(
      {
        files: { '.gitignore': 'built\n' },
        root: {
          children: [
            {
              key: 'a',
              checks: ['test -e built'],
              attempts: [{ run: ['touch built'], write: { 'a.txt': '' } }],
            },
          ],
        },
      },
      { maxAttempts: 1 },
    );

    expect(nodeIn(run, 'root/a').status).toBe('stuck');
  });

  it('resumes the executor after a review, and starts afresh after a wrong approach', async () => {
    const run = await stack.run({
      root: {
        children: [
          {
            key: 'a',
            owns: ['src'],
            attempts: [
              {
                write: { 'src/first.txt': 'one\n' },
                review: 'substantive',
                feedback: 'Add the second.',
              },
              {
                write: { 'src/second.txt': 'two\n' },
                review: 'wrong-approach',
                feedback: 'Use one file.',
              },
              { write: { 'src/only.txt': 'both\n' } },
            ],
          },
        ],
      },
    });

    const opening = (attempt) => told(stack.calls('exec').find((call) => call.attempt === attempt));
    expect(opening(2)).toMatch(/first\.txt.*Add the second/);
    expect(told(stack.calls('review')[1])).toMatch(/\+one.*\+two/);
    expect(opening(3)).toContain('Use one file.');
    expect(opening(3)).not.toContain('first.txt');
    expect(filesOn(run)).toEqual({ 'src/only.txt': 'both\n' });
  });

  it('never delivers leaves that pass alone and fail together', async () => {
    const run = await stack.run({
      root: { checks: ['! test -e a.txt -a -e b.txt'], children: [leaf('a'), leaf('b')] },
    });

    expect(run).toMatchObject({
      status: 'waiting',
      branch: null,
      attention: [{ kind: 'stuck', nodeId: 'root' }],
    });
  });

  it("repairs a chunk's assembled work, and gates it again", async () => {
    const run = await stack.run({
      root: {
        children: [
          {
            key: 'both',
            title: 'Add both',
            owns: ['a.txt', 'b.txt'],
            checks: ['cmp a.txt b.txt'],
            attempts: [{ write: { 'b.txt': 'a\n' } }],
            children: [leaf('a'), leaf('b')],
          },
        ],
      },
    });

    expect(filesOn(run)).toEqual({ 'a.txt': 'a\n', 'b.txt': 'a\n' });
    expect(commitsOn(run).at(-1)).toBe('Repair: Add both');
  });
});

describe('a stuck leaf', () => {
  const failing = (key) => leaf(key, { checks: ['echo no good; false'] });
  const answer = (run, body) => stack.client.answer(run.id, run.attention[0].id, body);

  it('lets the rest go on, and is named in the result once skipped', async () => {
    const stuck = await stack.run(
      {
        root: {
          children: [failing('bad'), leaf('needs-bad', { dependsOn: ['bad'] }), leaf('good')],
        },
      },
      { maxAttempts: 2 },
    );
    expect(stuck.status).toBe('waiting');
    expect(stuck.nodes.slice(1).map((node) => [node.status, node.attempts])).toEqual([
      ['stuck', 2],
      ['pending', 1],
      ['done', 1],
    ]);
    const [{ feedback }] = await stack.events(stuck.id, 'attempt.failed');
    expect(await stack.client.stepLog(stuck.id, feedback.stepId)).toContain('no good');

    await answer(stuck, { action: 'skip' });

    const run = await stack.atRest(stuck.id);
    expect(filesOn(run)).toEqual({ 'good.txt': 'good\n' });
    expect(run.skipped.map((node) => node.id)).toEqual(['root/bad', 'root/needs-bad']);
  });

  it('is retried with guidance after its executor says that it cannot be done', async () => {
    const stuck = await stack.run({
      root: {
        children: [
          { key: 'a', attempts: [{ blocked: 'Which port?' }, { write: { 'a.txt': '8080\n' } }] },
        ],
      },
    });
    expect(stuck.attention[0].message).toContain('Which port?');

    expect(await answer(stuck, { action: 'retry', note: 'Use 8080.' })).toMatchObject({
      status: 'running',
      attention: [],
    });

    expect((await stack.atRest(stuck.id)).status).toBe('succeeded');
    expect(told(stack.calls('exec').at(-1))).toContain('Use 8080.');
    await expect(answer(stuck, { action: 'skip' })).rejects.toMatchObject({
      problem: { status: 409 },
    });
  });

  it.each([
    ['skip', 'failed'],
    ['cancel', 'cancelled'],
  ])('that is the only one ends the run on %s', async (action, status) => {
    const stuck = await stack.run({ root: { children: [failing('bad')] } }, { maxAttempts: 1 });

    expect(await answer(stuck, { action })).toMatchObject({ status, branch: null, attention: [] });
  });
});

describe('steering', () => {
  it('pauses after the call in flight, and buys no turn twice on resuming', async () => {
    const { promise: held, resolve: release } = Promise.withResolvers();
    const { id } = await stack.submit(
      { root: { children: [leaf('a')] } },
      {},
      { reply: ({ step }) => (step === 'exec' ? held : undefined) },
    );
    await until(() => stack.calls('exec').length === 1, 'the first exec call');

    expect((await stack.client.command(id, 'pause')).status).toBe('paused');
    release();
    await until(
      async () => (await stack.events(id, 'step.ended')).some((e) => e.outcome === 'stopped'),
      'the step to stop',
    );
    expect(stack.calls('exec')).toHaveLength(1);
    await stack.client.command(id, 'resume');

    const run = await stack.atRest(id);
    expect(filesOn(run)).toEqual({ 'a.txt': 'a\n' });
    expect(stack.calls('exec')).toHaveLength(2);
    expect(run.unconfirmedUsd).toBe(0);
  });

  it('aborts the call in flight on cancel', async () => {
    const { id } = await stack.submit({
      latencyMs: { exec: 600_000 },
      root: { children: [leaf('a')] },
    });
    const call = await until(() => stack.calls('exec')[0], 'the exec call');

    const run = await stack.client.command(id, 'cancel');

    expect(run.nodes.map((node) => node.status)).toEqual(['cancelled', 'cancelled']);
    await until(() => call.endedAt, 'the call to be dropped');
    await stack.when(
      id,
      (now) => now.spentUsd >= stack.mock.billedUsd() && now.unconfirmedUsd > 0,
      'its charge',
    );
  });

  it('goes on without the previews that are skipped', async () => {
    const { id } = await stack.submit({
      latencyMs: { preview: 600_000 },
      root: { children: [leaf('a')] },
    });
    await until(() => stack.calls('preview')[0], 'the preview call');

    await stack.client.command(id, 'skip-previews');

    expect((await stack.atRest(id)).status).toBe('succeeded');
    expect(await stack.events(id, 'node.previewed')).toEqual([]);
  });
});

describeWith(['sandbox'], 'commands', () => {
  it('cannot reach files outside the workspace, or the keys', async () => {
    const outside = tempDir();
    writeFileSync(join(outside, 'secret'), 'made-up-secret');
    const password = join(stack.dir, 'all/postgres/cluster/password');
    const pry = `{ cat ${outside}/secret ${password}; env; touch ${outside}/written; } > seen.txt 2>&1; true`;

    const run = await stack.run({
      root: {
        children: [{ key: 'a', owns: ['seen.txt'], checks: [pry], attempts: [{ run: [pry] }] }],
      },
    });

    const seen = filesOn(run)['seen.txt'];
    expect(seen).toContain('PATH=');
    expect(seen).not.toContain('made-up');
    expect(seen).not.toContain(readFileSync(password, 'utf8').trim());
    expect(existsSync(join(outside, 'written'))).toBe(false);
  });
});
