import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { filesOn } from './support/repository';
import { byNode, leaf, leaves, nodeIn, Stack, told, useStack } from './support/stack';

const stack = useStack();

// A preview's deadline is half a minute, so the last test's run waits beside the others.
const hanging = new Stack();
beforeAll(async () => {
  await hanging.start();
  hanging.hold({ step: 'preview' });
  await hanging.submit({ root: { children: [leaf('a')] } });
});
afterAll(() => hanging.stop());

const costing = (costUsd) => ({ estimate: { tokens: 1000 * costUsd, costUsd, minutes: costUsd } });

it('takes one leaf and six model steps for a one-line fix', async () => {
  const run = await stack.run({
    files: { 'a.txt': 'Helo\n' },
    root: { attempts: [{ write: { 'a.txt': 'Hello\n' } }] },
  });

  expect(filesOn(run)).toEqual({ 'a.txt': 'Hello\n' });
  expect(byNode(run, 'kind')).toEqual({ root: 'root', 'root/main': 'leaf' });
  expect(
    (await stack.events(run.id, 'step.opened')).flatMap(({ step }) => (step.tier ? step.kind : [])),
  ).toEqual(['refine', 'plan', 'preview', 'exec', 'review', 'score']);
});

describe('a plan', () => {
  it("replaces its lead's estimate in the forecast", async () => {
    const planning = stack.hold({ step: 'plan', node: 'root/c' });
    const parts = [leaf('x', costing(2)), leaf('y', { ...costing(3), dependsOn: ['x'] })];
    const { id, predictedUsd } = await stack.submit({
      root: { children: [leaf('a', costing(1)), { key: 'c', ...costing(9), children: parts }] },
    });
    expect(predictedUsd).toBeNull();
    await planning.reached();
    expect((await stack.client.get(id)).predictedUsd).toBe(10);

    planning.release();

    const run = await stack.atRest(id);
    expect(run.predictedUsd).toBe(6);
    expect(nodeIn(run, 'root').forecast).toEqual({ tokens: 6000, costUsd: 6, minutes: 5 });
  });

  it('shows its children as drafts while it streams, over HTTP and the socket', async () => {
    const refining = stack.hold({ step: 'refine' });
    // The stream stops halfway and stays open.
    const { id } = await stack.submit({
      faults: [{ step: 'plan', stream: 'stall' }],
      streamMs: { plan: 600 },
      root: { children: leaves(12) },
    });

    const { view } = await stack.client.follow(id, refining.release, {
      until: (update) => update.view.drafts[0]?.children.length > 0,
    });

    for (const { drafts, nodes } of [view, await stack.client.get(id)]) {
      expect(nodes).toHaveLength(1);
      expect(drafts).toMatchObject([{ nodeId: 'root' }]);
      expect(drafts[0].children[0]).toEqual({ key: 'l0', kind: 'leaf', title: 'Build l0' });
    }
    expect((await stack.client.command(id, 'cancel')).drafts).toEqual([]);
  });
});

describe("a leaf's preview", () => {
  it('comes from the cheapest tier before the leaf starts, tagged as never executed', async () => {
    const executing = stack.hold({ step: 'exec' });
    const { id } = await stack.submit({ root: { children: [leaf('a', { preview: '$ a\nok' })] } });
    await executing.reached();

    const [, a] = await stack.client.nodes(id);
    expect(a.preview).toEqual({ text: '$ a\nok', tag: 'never executed' });
    expect(stack.calls('preview')).toMatchObject([{ model: 'claude-haiku-5-5' }]);
  });

  it('is left out if it fails, whatever the cause', async () => {
    const troubles = [
      { status: 400 },
      { status: 401 },
      { stopReason: 'refusal' },
      { stopReason: 'end_turn' },
    ];
    const run = await stack.run({
      faults: troubles.map((fault, n) => ({
        step: 'preview',
        node: `root/l${n}`,
        times: null,
        ...fault,
      })),
      root: { children: leaves(troubles.length) },
    });

    expect(run.status).toBe('succeeded');
    expect(await stack.client.nodes(run.id)).toMatchObject(
      Array(5).fill({ preview: null, attempts: 1 }),
    );
  });

  it('is dropped by skip-previews, with those of later plans, across a kill', async () => {
    const previewing = stack.hold({ step: 'preview' });
    const planning = stack.hold({ step: 'plan', node: 'root/c' });
    const { id } = await stack.submit({
      root: { children: [leaf('a'), { key: 'c', children: [leaf('x')] }] },
    });
    await Promise.all([previewing.reached(), planning.reached()]);
    await stack.client.command(id, 'pause');
    planning.release();
    await stack.when(id, (run) => nodeIn(run, 'root/c/x'), 'the plan');

    await stack.client.command(id, 'skip-previews');
    await previewing.aborted();
    await stack.restart('SIGKILL');
    await stack.client.command(id, 'resume');

    expect((await stack.atRest(id)).status).toBe('succeeded');
    expect(stack.calls('preview')).toMatchObject([{ node: 'root/a' }]);
  });
});

describe('approvePlan', () => {
  const approvePlan = true;

  it('shows the whole tree, its previews and its forecast before anything executes', async () => {
    const chunk = { key: 'c', risks: [{ probe: 'research' }], children: leaves(2, costing(2)) };
    const waiting = await stack.run(
      { root: { children: [leaf('a', costing(1)), chunk] } },
      { approvePlan },
    );

    expect(waiting).toMatchObject({
      status: 'waiting',
      predictedUsd: 5,
      attention: [{ kind: 'plan' }],
    });
    const previewed = (await stack.client.nodes(waiting.id)).filter(({ preview }) => preview);
    expect(previewed.map(({ id }) => id)).toEqual(['root/a', 'root/c/l0', 'root/c/l1']);
    expect(await stack.stepsOf(waiting.id, 'exec')).toEqual([]);

    const run = await stack.answer(waiting, { approved: true, note: 'Mind the tabs.' });
    expect(run.status).toBe('succeeded');
    expect(told(stack.calls('exec')[0])).toContain('Mind the tabs.');
  });

  it('asks again after the plan is sent back, and after an edit', async () => {
    const first = await stack.run(
      { root: { children: [leaf('a'), leaf('b')], revised: { children: [leaf('a'), leaf('c')] } } },
      { approvePlan },
    );

    const second = await stack.answer(first, { approved: false, note: 'Build c, not b.' });
    expect(told(stack.calls('plan').at(-1))).toContain('Build c, not b.');
    expect(byNode(second, 'version')).toEqual({ root: 2, 'root/a': 1, 'root/c': 1 });
    expect(second.attention).toMatchObject([{ kind: 'plan' }]);

    await stack.edit(first.id, 'root/c', 'brief', 'Build c with care.');
    const third = await stack.atRest(first.id);
    expect(third.attention).toMatchObject([{ kind: 'plan' }]);
    expect(await stack.stepsOf(first.id, 'exec')).toEqual([]);

    const run = await stack.answer(third, { approved: true });
    expect(Object.keys(filesOn(run))).toEqual(['a.txt', 'c.txt']);
    expect(run.scores.planSolidity).toBe(1);
  });

  it('asks nothing for one leaf', async () => {
    const run = await stack.run({ root: { children: [leaf('a')] } }, { approvePlan });

    expect(run.status).toBe('succeeded');
  });

  it.each([
    [{}, 'waiting'],
    [{ approvePlan: false }, 'succeeded'],
  ])('follows `interactive` unless it is given: %j', async (input, status) => {
    const goal = await stack.run(
      { root: { children: leaves(2) } },
      { interactive: true, ...input },
    );

    expect((await stack.answer(goal, { approved: true })).status).toBe(status);
  });
});

describe('probes', () => {
  const URL = 'https://docs.example.com/limits';
  const researching = {
    root: { risks: [{ probe: 'research', searches: [{ url: URL }] }], children: [leaf('a')] },
  };
  const toolsOf = (call) => call.body.tools.map(({ name }) => name);
  const risksOf = async ({ id }) => (await stack.client.nodes(id))[0].plan.risks;

  it("hold up their own node's children, and no other subtree", async () => {
    const probing = stack.hold({ step: 'probe', risk: 2 });
    const risks = [{ probe: 'research' }, { probe: null }, { probe: 'poc' }];
    const doubted = { key: 'c', risks, children: [leaf('x'), { key: 'd', children: [leaf('y')] }] };
    const { id } = await stack.submit({
      options: { previews: false },
      root: { children: [doubted, { key: 'free', children: [leaf('z')] }] },
    });

    await stack.whenDone(id, 'root/free');
    await stack.when(id, (run) => nodeIn(run, 'root/c/d/y'), 'planning to go on');
    expect(await stack.stepsOf(id, 'exec')).toEqual(['root/free/z']);

    probing.release();
    expect((await stack.atRest(id)).status).toBe('succeeded');
    expect(
      stack
        .calls('probe')
        .map(({ risk, model }) => `${risk} ${model}`)
        .sort(),
    ).toEqual(['0 claude-haiku-5-5', '2 claude-sonnet-5-6']);
    expect(stack.calls('replan')).toEqual([]);
  });

  it('try a poc in a workspace whose files never land', async () => {
    const command = 'echo tried > spike.txt && echo spoilt > kept.txt && cat spike.txt kept.txt';
    const run = await stack.run(
      {
        files: { 'kept.txt': 'kept\n' },
        root: {
          risks: [{ probe: 'poc' }],
          children: [leaf('a', { checks: ['test ! -e spike.txt'] })],
        },
      },
      {},
      {
        reply: ({ step, body }) =>
          step === 'probe' && body.messages.length === 1
            ? { content: [{ type: 'tool_use', name: 'bash', input: { command } }] }
            : undefined,
      },
    );

    expect(told(stack.calls('probe')[1])).toContain('tried\\nspoilt');
    expect(filesOn(run)).toEqual({ 'a.txt': 'a\n', 'kept.txt': 'kept\n' });
    expect(nodeIn(run, 'root/a').attempts).toBe(1);
  });

  it('do not stop the run when they fail', async () => {
    const run = await stack.run({ ...researching, faults: [{ step: 'probe', status: 400 }] });

    expect(run.status).toBe('succeeded');
    expect(await risksOf(run)).toMatchObject([{ finding: null }]);
  });

  it('search the web only where that is configured, and only for research', async () => {
    const offline = await stack.run(researching);
    expect(toolsOf(stack.calls('probe')[0])).not.toContain('web_search');
    expect(toolsOf(stack.calls('probe')[0])).not.toContain('write');
    expect(await risksOf(offline)).toMatchObject([{ finding: { sources: [] } }]);

    stack.configure({ webSearch: { allowedDomains: ['example.com'] } });
    await stack.restart();
    const risks = [...researching.root.risks, { probe: 'poc' }];
    const run = await stack.run({ root: { ...researching.root, risks } });

    const searching = stack.mock.calls.filter((call) => toolsOf(call).includes('web_search'));
    expect(searching).toMatchObject([{ step: 'probe', risk: 0, usage: { webSearches: 1 } }]);
    expect((await risksOf(run))[0].finding.sources).toEqual([URL]);
    expect(run.spentUsd).toBeCloseTo(stack.mock.billedUsd(), 8);
  });
});

it('gives up on a preview that never ends, and starts its leaf', async () => {
  const run = await hanging.atRest(hanging.runIds[0]);

  expect(run.status).toBe('succeeded');
  expect(hanging.calls('preview')).toMatchObject([{ status: 499 }]);
  expect((await hanging.client.nodes(run.id))[1].preview).toBeNull();
});
