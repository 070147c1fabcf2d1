import { describe, expect, it } from '@jest/globals';
import { filesOn } from './support/repository';
import { byNode, leaf, nodeIn, submitting, told, useStack, writing } from './support/stack';

const stack = useStack();

const options = { previews: false, maxAttempts: 1 };
const CHANGES = { probe: 'research', impact: 'changes', report: 'The library has no streams.' };
const failing = (key) => leaf(key, { checks: [`echo ${key} is broken; false`] });

const decisions = async ({ id }) =>
  (await stack.events(id, 'replan.decided')).map((event) => `${event.nodeId} ${event.decision}`);

describe('a finding that changes the plan', () => {
  it("is read by its planner and that plan's reviewers alone, and is replanned under the next version", async () => {
    const run = await stack.run({
      root: {
        children: [
          {
            key: 'c',
            risks: [CHANGES],
            children: [leaf('kept'), leaf('dropped')],
            revised: { children: [leaf('kept'), leaf('added')] },
          },
          leaf('other'),
        ],
      },
    });

    expect(Object.keys(filesOn(run))).toEqual(['added.txt', 'kept.txt', 'other.txt']);
    expect(byNode(run, 'version')).toMatchObject({ root: 1, 'root/c': 2, 'root/c/kept': 1 });
    expect(stack.calls('exec', 'root/c/dropped')).toEqual([]);
    expect(stack.mock.calls.filter((call) => told(call).includes(CHANGES.report))).toMatchObject([
      { step: 'replan', node: 'root/c', version: 1, model: 'claude-opus-5-6' },
      { step: 'review', node: expect.stringMatching(/^root\/c\//) },
      { step: 'review', node: expect.stringMatching(/^root\/c\//) },
    ]);
    expect(await stack.client.versions(run.id, 'root/c')).toMatchObject([
      {
        version: 1,
        plan: {
          children: ['root/c/kept', 'root/c/dropped'],
          risks: [{ finding: { report: CHANGES.report } }],
        },
        ending: { by: 'planner', reason: 'The plan no longer holds.' },
      },
      { version: 2, ending: null },
    ]);
    expect(await stack.client.versions(run.id, 'root/c/dropped')).toMatchObject([
      { version: 1, ending: { by: 'lead' } },
    ]);
  });

  it('has the owner decide, then its chunks and its dependents, and nobody else', async () => {
    const probing = stack.hold({ step: 'probe' });
    const chunk = (key, more = {}) => ({ key, children: [leaf(`${key}-1`)], ...more });
    const { id } = await stack.submit({
      options,
      root: {
        children: [
          {
            key: 'owner',
            risks: [CHANGES],
            children: [chunk('inner'), leaf('old')],
            revised: { summary: 'Use buffers.', children: [chunk('inner'), leaf('new')] },
          },
          chunk('user', { dependsOn: ['owner'], revised: { children: [leaf('user-2')] } }),
          chunk('far', { dependsOn: ['user'] }),
          leaf('tail', { dependsOn: ['owner'] }),
          chunk('apart'),
        ],
      },
    });
    await stack.when(id, (run) => run.nodes.length === 12, 'every plan');

    probing.release();

    const run = await stack.atRest(id);
    const decided = await decisions(run);
    expect(decided[0]).toBe('root/owner invalidated');
    expect(new Set(decided)).toEqual(
      new Set([
        'root/owner invalidated',
        'root/owner/inner reaffirmed',
        'root/user invalidated',
        'root/far reaffirmed',
        'root reaffirmed',
      ]),
    );
    expect(told(stack.calls('replan', 'root/user')[0])).toContain('Use buffers.');
    expect(told(stack.calls('replan', 'root')[0])).toContain('root/tail');
    expect(Object.keys(filesOn(run))).toEqual(
      ['apart-1', 'far-1', 'inner-1', 'new', 'tail', 'user-2'].map((name) => `${name}.txt`),
    );
  });

  it('makes one round with the findings beside it', async () => {
    const other = { probe: 'poc', impact: 'changes', report: 'It is too slow.' };
    const run = await stack.run({
      options,
      root: { risks: [CHANGES, other], children: [leaf('a')] },
    });

    expect(run.status).toBe('succeeded');
    expect(await decisions(run)).toEqual(['root reaffirmed']);
    expect(stack.calls('replan')).toHaveLength(1);
    expect(told(stack.calls('replan')[0])).toMatch(/has no streams.*too slow/);
  });
});

describe('a leaf out of attempts', () => {
  it('has its lead replan: unchanged work is kept, and changed work is aborted', async () => {
    const slow = stack.hold({ step: 'exec', node: 'root/slow', version: 1 });
    const bad = stack.hold({ step: 'exec', node: 'root/bad' });
    const { id } = await stack.submit({
      options,
      root: {
        children: [leaf('good'), failing('bad'), leaf('slow')],
        revised: {
          children: [leaf('good'), leaf('bad'), writing('slow', { 'slow.txt': 'new\n' })],
        },
      },
    });
    await Promise.all([stack.whenDone(id, 'root/good'), slow.reached()]);

    bad.release();

    await slow.aborted();
    const run = await stack.atRest(id);
    expect(filesOn(run)).toEqual({ 'bad.txt': 'bad\n', 'good.txt': 'good\n', 'slow.txt': 'new\n' });
    expect(byNode(run, 'version')).toEqual({
      root: 2,
      'root/good': 1,
      'root/bad': 2,
      'root/slow': 2,
    });
    expect(await stack.stepsOf(id, 'exec')).toEqual([
      'root/bad',
      'root/bad',
      'root/good',
      'root/slow',
    ]);
    expect(told(stack.calls('replan')[0])).toContain('bad is broken\\n[exited');
  });

  it('shares a round with its sibling, and both are stuck if their lead reaffirms', async () => {
    const blocked = (key) => ({ key, owns: [key], attempts: [{ blocked: `${key} needs a key.` }] });
    const executing = stack.hold({ step: 'exec' });
    const { id } = await stack.submit({
      options,
      root: { children: [blocked('a'), blocked('b')] },
    });
    await executing.reached(2);
    // Paused, the run takes both failures before it opens anything.
    await stack.client.command(id, 'pause');
    executing.release();
    await stack.when(
      id,
      (run) => run.nodes.every(({ status }) => status !== 'running'),
      'both to end',
    );

    await stack.client.command(id, 'resume');

    const run = await stack.atRest(id);
    expect(await decisions(run)).toEqual(['root reaffirmed']);
    expect(told(stack.calls('replan')[0])).toMatch(
      /a needs a key.*b needs a key|b needs a key.*a needs a key/,
    );
    expect(byNode(run, 'status')).toMatchObject({ 'root/a': 'stuck', 'root/b': 'stuck' });
  });
});

describe('a failed chunk gate', () => {
  it('has the chunk replan, and only the leaf that it changes is done again', async () => {
    const b = (text) => writing('b', { 'b.txt': text });
    const checks = ['cmp a.txt b.txt'];
    const run = await stack.run({
      options,
      root: {
        children: [
          {
            key: 'c',
            checks,
            children: [leaf('a'), b('b\n')],
            revised: { children: [leaf('a'), b('a\n')] },
          },
        ],
      },
    });

    expect(filesOn(run)).toEqual({ 'a.txt': 'a\n', 'b.txt': 'a\n' });
    expect(await decisions(run)).toEqual(['root/c invalidated']);
    expect(told(stack.calls('replan')[0])).toContain('a.txt b.txt differ');
    expect(await stack.stepsOf(run.id, 'exec')).toEqual(['root/c/a', 'root/c/b', 'root/c/b']);
    expect(await stack.stepsOf(run.id, 'check')).toEqual(['root/c', 'root/c']);
  });
});

describe('finished work whose starting tree changes', () => {
  const base = writing(
    'base',
    { 'base.txt': 'one\n' },
    { revised: { attempts: [{ write: { 'base.txt': 'two\n' } }] } },
  );

  /** Edits `base` once `user` is done, while a third leaf keeps the run open. */
  async function afterEdit(user, mockOptions = {}) {
    const last = stack.hold({ step: 'exec', node: 'root/last' });
    const children = [base, { key: 'user', dependsOn: ['base'], ...user }, leaf('last')];
    const { id } = await stack.submit(
      { options, root: { children } },
      { maxAttempts: 2 },
      mockOptions,
    );
    await stack.whenDone(id, 'root/user');
    await stack.edit(id, 'root/base', 'brief', 'Write two.');
    last.release();
    return stack.atRest(id);
  }

  it('is checked again once its lead has reaffirmed it, and nothing more', async () => {
    const run = await afterEdit(leaf('user', { checks: ['cat base.txt'] }));

    expect(filesOn(run)).toMatchObject({ 'base.txt': 'two\n', 'user.txt': 'user\n' });
    expect(await decisions(run)).toEqual(['root reaffirmed']);
    expect(told(stack.calls('replan')[0])).toMatch(/Write two.*root\/user/);
    expect(told(stack.calls('replan')[0])).toMatch(
      /<what_the_engineer_said_of_its_parts>[^<]*Write two/,
    );
    const [user, ...later] = await stack.client.versions(run.id, 'root/user');
    expect(later).toEqual([]);
    expect(await stack.client.stepLog(run.id, user.passed.check.stepId)).toContain('two');
    expect(await stack.stepsOf(run.id, 'exec')).toEqual([
      'root/base',
      'root/base',
      'root/last',
      'root/user',
    ]);
    expect(stack.calls('review', 'root/user')).toHaveLength(1);
  });

  it('goes back to its executor if that check fails, and is reviewed again', async () => {
    const run = await afterEdit({
      checks: ['cmp base.txt copy.txt'],
      attempts: [{ write: { 'copy.txt': 'one\n' } }, { write: { 'copy.txt': 'two\n' } }],
    });

    expect(filesOn(run)).toMatchObject({ 'copy.txt': 'two\n' });
    expect(stack.calls('review', 'root/user').map(({ attempt }) => attempt)).toEqual([1, 2]);
  });

  it('is invalidated if its delta no longer applies, whatever its lead says', async () => {
    const run = await afterEdit({
      owns: ['base.txt'],
      attempts: [{ run: ['echo more >> base.txt'] }],
    });

    expect(filesOn(run)['base.txt']).toBe('two\nmore\n');
    expect(await decisions(run)).toEqual(['root reaffirmed']);
    expect(await stack.client.versions(run.id, 'root/user')).toMatchObject([
      { ending: { by: 'code' } },
      { version: 2 },
    ]);
  });

  it('is done again if its lead says so', async () => {
    const redo = submitting({
      decision: 'reaffirmed',
      reason: 'Its copy is stale.',
      redo: ['user'],
    });
    const run = await afterEdit(
      { owns: ['copy.txt'], attempts: [{ run: ['cp base.txt copy.txt'] }] },
      { reply: ({ step }) => (step === 'replan' ? redo : undefined) },
    );

    expect(filesOn(run)['copy.txt']).toBe('two\n');
    expect(told(stack.calls('exec', 'root/user').at(-1))).toContain('Its copy is stale.');
  });
});

describe('maxDeriskRounds', () => {
  const doubting = (description, revised) => ({
    risks: [{ ...CHANGES, description }],
    children: [leaf('a')],
    revised,
  });
  const restless = {
    options,
    root: doubting('First?', doubting('Second?', { children: [leaf('b')] })),
  };

  it.each([
    ['a retry', (run) => stack.client.answer(run.id, run.attention[0].id, { action: 'retry' })],
    ["a person's edit", (run) => stack.edit(run.id, 'root', 'plan', 'Build b.')],
  ])('asks a person once they are spent, and %s gets past it', async (_, act) => {
    const stuck = await stack.run(restless, { maxDeriskRounds: 1 });
    expect(stuck).toMatchObject({
      status: 'waiting',
      attention: [{ kind: 'stuck', nodeId: 'root' }],
    });
    expect(stuck.attention[0].message).toContain('Second?');
    expect(await decisions(stuck)).toEqual(['root invalidated']);
    expect(stack.calls('exec')).toEqual([]);

    await act(stuck);

    const run = await stack.atRest(stuck.id);
    expect(filesOn(run)).toEqual({ 'b.txt': 'b\n' });
    expect(nodeIn(run, 'root').version).toBe(3);
  });

  it("leaves a failed leaf to a person, whose edit still reaches its dependents' lead", async () => {
    const a = { key: 'a', owns: ['a.txt'], attempts: [{ blocked: 'No.' }], revised: leaf('a') };
    const stuck = await stack.run(
      { options, root: { children: [a, leaf('b', { dependsOn: ['a'] })] } },
      { maxDeriskRounds: 0 },
    );
    expect(stuck.attention).toMatchObject([{ kind: 'stuck', nodeId: 'root/a' }]);
    expect(stack.calls('replan')).toEqual([]);

    await stack.edit(stuck.id, 'root/a', 'brief', 'Do it this way.');

    const run = await stack.atRest(stuck.id);
    expect(Object.keys(filesOn(run))).toEqual(['a.txt', 'b.txt']);
    expect(await decisions(run)).toEqual(['root reaffirmed']);
  });
});
