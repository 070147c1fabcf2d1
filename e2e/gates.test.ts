import { describe, expect, it } from '@jest/globals';
import { commitsOn, filesOn, git } from './support/repository';
import { byNode, leaf, nodeIn, told, useStack, writing } from './support/stack';

const stack = useStack();

const options = { previews: false };

describe('a review', () => {
  it("is at its declared tier, and a chunk's covers its whole subtree and no more", async () => {
    const x = { key: 'x', attempts: [{ write: { 'x.txt': 'x\n' }, summary: 'Wrote the x.' }] };
    const chunk = {
      key: 'c',
      dependsOn: ['a'],
      reviewTier: 'opus',
      children: [x, { key: 'd', children: [leaf('y')] }],
    };
    const inspect = (call) => /Review (\w+\.\.\w+)/.exec(told(call))[1];
    const run = await stack.run(
      { options, root: { review: true, children: [leaf('a', { reviewTier: 'haiku' }), chunk] } },
      {},
      {
        reply: (call) => {
          if (call.step !== 'review' || call.node !== 'root/c' || call.body.messages.length > 1)
            return undefined;
          const command = `git log --reverse --format='<%s>' ${inspect(call)} | tr -d '\\n'`;
          return { content: [{ type: 'tool_use', name: 'bash', input: { command } }] };
        },
      },
    );

    expect(
      Object.fromEntries(stack.calls('review').map(({ node, model }) => [node, model])),
    ).toEqual({
      'root/a': 'claude-haiku-5-5',
      'root/c/x': 'claude-fable-5-2',
      'root/c/d/y': 'claude-fable-5-2',
      'root/c': 'claude-opus-5-6',
      root: 'claude-fable-5-2',
    });
    const inspected = told(stack.calls('review', 'root/c')[1]);
    expect(inspected).toContain('<Build x><Build y>');
    expect(inspected).not.toContain('<Build a>');
    expect(inspected).toContain('Wrote the x.');
    expect(told(stack.calls('review', 'root/c/x')[0])).toContain('Wrote the x.');
    expect(inspect(stack.calls('review', 'root')[0])).toBe(`${run.base}..${run.commit}`);
  });

  it('is not paid for on work that fails a check, and a person is asked last', async () => {
    const attempts = ['bad\n', 'good\n'].map((text) => ({ write: { 'a.txt': text } }));
    const run = await stack.run(
      {
        options,
        root: { children: [{ key: 'a', checks: ['grep good a.txt'], approval: true, attempts }] },
      },
      { approvalPolicy: 'Everything.' },
    );

    expect(stack.calls('review').map(({ attempt }) => attempt)).toEqual([2]);
    expect(nodeIn(run, 'root/a').gates).toEqual([
      { gate: 'check', state: 'passed' },
      { gate: 'review', state: 'passed' },
      { gate: 'approval', state: 'pending' },
    ]);
  });
});

describe('an approval', () => {
  const approvalPolicy = 'Anything that touches billing.';
  const attempts = ['one\n', 'two\n'].map((text) => ({ write: { 'billing.txt': text } }));
  const billing = { key: 'billing', approval: true, attempts };

  it('is never asked for without a policy, even if a lead makes one up', async () => {
    const chunk = { key: 'c', approval: true, approvalPolicy: 'Made up.', children: [billing] };
    const run = await stack.run({ options, root: { approval: true, children: [chunk] } });

    expect(run.status).toBe('succeeded');
    expect(told(stack.calls('plan', 'root/c')[0])).not.toContain('Made up.');
  });

  it('holds up only its node and dependents, and a refusal goes back as feedback', async () => {
    const children = [billing, leaf('after', { dependsOn: ['billing'] }), leaf('free')];
    const first = await stack.run({ options, root: { children } }, { approvalPolicy });
    expect(first.attention).toMatchObject([{ kind: 'approval', nodeId: 'root/billing' }]);
    expect(byNode(first, 'status')).toMatchObject({
      'root/billing': 'waiting',
      'root/after': 'pending',
      'root/free': 'done',
    });
    expect((await stack.client.diff(first.id, 'root/billing')).patch).toContain('+one');

    const second = await stack.answer(first, { approved: false, note: 'Round to cents.' });
    expect(told(stack.calls('exec', 'root/billing').at(-1))).toContain('Round to cents.');
    expect(stack.calls('review', 'root/billing').map(({ attempt }) => attempt)).toEqual([1, 2]);
    expect(second.attention).toMatchObject([{ kind: 'approval', nodeId: 'root/billing' }]);

    expect(filesOn(await stack.answer(second, { approved: true }))['billing.txt']).toBe('two\n');
  });

  it('follows the policy as the nearest lead restated it', async () => {
    const restated = {
      key: 'c',
      approvalPolicy: 'Only the tax table.',
      children: [{ key: 'd', children: [leaf('x')] }],
    };
    await stack.run(
      { options, root: { children: [restated, { key: 'e', children: [leaf('y')] }] } },
      { approvalPolicy },
    );

    const policyOf = (call) => /<approval_policy>\\n(.*?)\\n/.exec(told(call))[1];
    expect(
      Object.fromEntries(stack.calls('plan').map((call) => [call.node, policyOf(call)])),
    ).toEqual({
      root: approvalPolicy,
      'root/c': 'Only the tax table.',
      'root/c/d': 'Only the tax table.',
      'root/e': approvalPolicy,
    });
  });

  it("at the root keeps the branch back, and a refusal reaches the root's planner and repair", async () => {
    const root = {
      approval: true,
      children: [leaf('a')],
      attempts: [{ write: { 'a.txt': 'mended\n' } }],
    };
    const first = await stack.run({ options, root }, { approvalPolicy });

    const second = await stack.answer(first, { approved: false, note: 'Mend it.' });

    for (const step of ['replan', 'exec'])
      expect(told(stack.calls(step, 'root')[0])).toContain('Mend it.');
    expect(second.attention).toMatchObject([{ kind: 'approval', nodeId: 'root' }]);
    expect(git(second.repo, 'branch', '--list', 'echelon/*')).toBe('');
    expect(filesOn(await stack.answer(second, { approved: true }))).toEqual({
      'a.txt': 'mended\n',
    });
  });

  it.each([
    ['root', { approval: true, children: [leaf('a')] }],
    ['root/a', { children: [leaf('a', { approval: true })] }],
  ])('that was refused for %s outlasts a new plan that leaves it out', async (nodeId, root) => {
    const revised = { children: [writing('a', { 'a.txt': 'new\n' })] };
    const asked = await stack.run(
      { options, root: { ...root, revised } },
      { approvalPolicy, maxAttempts: 1 },
    );

    const run = await stack.answer(asked, { approved: false, note: 'Not like that.' });

    expect(nodeIn(run, 'root').version).toBe(2);
    expect(run).toMatchObject({ branch: null, attention: [{ kind: 'approval', nodeId }] });
  });

  it('is withdrawn when the work that it was asked for is edited', async () => {
    const asked = await stack.run(
      {
        options,
        root: {
          approval: true,
          children: [leaf('a', { revised: writing('a', { 'a.txt': 'new\n' }) })],
        },
      },
      { approvalPolicy },
    );

    await stack.edit(asked.id, 'root/a', 'brief', 'Write it anew.');

    await expect(stack.answer(asked, { approved: true })).rejects.toThrow(/not open/);
    expect((await stack.atRest(asked.id)).attention).toMatchObject([{ kind: 'approval' }]);
  });
});

describe('leaves that pass alone and fail together', () => {
  const checks = ['test "$(cat *.txt | wc -l)" -le 1'];
  const clashing = (attempts) => ({
    options,
    root: {
      children: [
        { key: 'c', checks, attempts, children: [leaf('a', { checks }), leaf('b', { checks })] },
      ],
    },
  });

  it('are repaired once their lead has reaffirmed, and the repair is checked and reviewed', async () => {
    const run = await stack.run(clashing([{ write: { 'b.txt': '' } }]));

    expect(filesOn(run)).toEqual({ 'a.txt': 'a\n', 'b.txt': '' });
    expect(commitsOn(run)).toEqual(['Build a', 'Build b', 'Repair: Build c']);
    const steps = (await stack.events(run.id, 'step.opened')).filter(
      ({ nodeId }) => nodeId === 'root/c',
    );
    expect(steps.map(({ step }) => step.kind)).toEqual([
      'plan',
      'check',
      'replan',
      'exec',
      'check',
      'review',
    ]);
  });

  it('go to a person, undelivered, if the reviewer refuses the repair', async () => {
    const run = await stack.run(
      clashing([{ write: { 'b.txt': '' }, review: 'substantive', feedback: 'That guts b.' }]),
      { maxAttempts: 2 },
    );

    expect(run).toMatchObject({
      status: 'waiting',
      branch: null,
      attention: [{ kind: 'stuck', nodeId: 'root/c' }],
    });
    expect(run.attention[0].message).toContain('That guts b.');
  });
});

it('keeps a repair out of the paths of a node that a person skipped', async () => {
  const stuck = await stack.run(
    {
      options,
      root: {
        checks: ['test -e b.txt'],
        attempts: [{ write: { 'b.txt': 'slipped in\n' } }],
        children: [leaf('a'), { key: 'b', owns: ['b.txt'], attempts: [{ blocked: 'No.' }] }],
      },
    },
    { maxAttempts: 2, maxDeriskRounds: 0 },
  );

  const run = await stack.answer(stuck, { action: 'skip' });

  expect(run).toMatchObject({ branch: null, attention: [{ kind: 'stuck', nodeId: 'root' }] });
  expect(told(stack.calls('exec', 'root')[0])).toMatch(/must_not_change>\\nb\.txt/);
  expect((await stack.client.diff(run.id)).stat.files).toMatchObject([{ path: 'a.txt' }]);
});

it.each([
  ['a refusal', { stopReason: 'refusal' }, /declined/],
  ['an unknown 400', { status: 400, message: 'Something new.' }, /Something new/],
])("does not hold %s against the executor's attempts", async (_, fault, cause) => {
  let isBroken = true;
  const stuck = await stack.run(
    { options, root: { children: [leaf('a')] } },
    {},
    { reply: ({ step }) => (isBroken && step === 'exec' ? { content: [], ...fault } : undefined) },
  );
  expect(stuck.attention).toMatchObject([
    { nodeId: 'root/a', message: expect.stringMatching(cause) },
  ]);

  isBroken = false;
  const run = await stack.answer(stuck, { action: 'retry' });

  expect(nodeIn(run, 'root/a')).toMatchObject({ status: 'done', attempts: 1, version: 1 });
  expect(run.scores).toMatchObject({ planSolidity: 1, pocJudgment: 0.75 });
});
