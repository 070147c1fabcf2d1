import { until } from '@echelon/testing';
import { describe, expect, it } from '@jest/globals';
import { leaf, useStack } from './support/stack';

const THINKING = { type: 'thinking', thinking: 'First the file.', signature: 'c2lnbmVk' };

describe('transcripts', () => {
  const stack = useStack();
  const pagesOf = async (id, name) => {
    const pages = [];
    for (let after = 0; after !== null; after = pages.at(-1).next) {
      pages.push(await stack.client.transcript(id, name, after));
    }
    return pages;
  };
  const execOf = async (id, nodeId) =>
    (await stack.client.conversations(id, nodeId)).find(({ step }) => step === 'exec');

  it("lists a node's conversations in order, with its seams and its earlier versions", async () => {
    const root = { seams: { 'seam.txt': 'seam\n' }, children: [leaf('a'), leaf('a-b')] };
    const { id } = await stack.run({ root }, { previews: false });
    await stack.edit(id, 'root/a', 'brief', 'Do it differently.');
    await stack.atRest(id);
    const stepsOf = async (nodeId) =>
      (await stack.client.conversations(id, nodeId)).map(({ step, version }) => step + version);

    expect((await stepsOf('root')).slice(0, 3)).toEqual(['refine1', 'plan1', 'seams1']);
    expect(await stepsOf('root/_seams')).toEqual(['seams1', 'review1']);
    expect(await stepsOf('root/a')).toEqual(['exec1', 'review1', 'exec2', 'review2']);
  });

  it('gives turns from any position, without signatures or tool definitions', async () => {
    const call = { type: 'tool_use', name: 'no_such_tool', input: { text: 'a\0b' } };
    const replies = [{ content: [THINKING, { type: 'text', text: 'Here goes.' }, call] }];
    const reply = ({ step }) => (step === 'exec' ? replies.shift() : undefined);
    const { id } = await stack.run({ root: { children: [leaf('a')] } }, {}, { reply });
    const { name, turns: count } = await execOf(id, 'root/a');

    const { turns, next } = await stack.client.transcript(id, name);

    expect(next).toBeNull();
    expect(turns.map(({ position }) => position)).toEqual(
      Array.from({ length: count }, (_, index) => index + 1),
    );
    expect(turns.slice(0, 4).map(({ role }) => role)).toEqual([
      'system',
      'user',
      'assistant',
      'user',
    ]);
    expect(turns[2].blocks).toEqual([
      { type: 'thinking', text: 'First the file.' },
      { type: 'text', text: 'Here goes.' },
      { type: 'call', name: call.name, input: call.input },
    ]);
    expect(turns[3].blocks).toEqual([{ type: 'result', text: expect.any(String), isError: true }]);
    expect(JSON.stringify(turns)).not.toMatch(/c2lnbmVk|input_schema/);
    for (let after = 1; after <= count; after++) {
      expect((await stack.client.transcript(id, name, after)).turns).toEqual(turns.slice(after));
    }
  });

  it('bounds each block and each page, and loses no turn between pages', async () => {
    const replies = Array.from({ length: 7 }, (_, n) => ({
      content: [{ type: 'tool_use', name: `tool_${n}`, input: { text: 'long '.repeat(11_000) } }],
    }));
    const reply = ({ step }) => (step === 'exec' ? replies.shift() : undefined);
    const { id } = await stack.run({ root: { children: [leaf('a')] } }, {}, { reply });
    const { name, turns: count } = await execOf(id, 'root/a');

    const pages = await pagesOf(id, name);

    expect(pages).toHaveLength(2);
    expect(JSON.stringify(pages[0]).length).toBeLessThan(310_000);
    const turns = pages.flatMap((page) => page.turns);
    expect([turns.length, turns.at(-1).position]).toEqual([count, count]);
    expect(turns[2].blocks[0].input.clipped).toContain('is left out');
  });

  it('tells a follower when a transcript grows', async () => {
    const exec = stack.hold({ step: 'exec' });
    const { id } = await stack.submit({ root: { children: [leaf('a')] } });
    await exec.reached();
    const seen = [];
    const stop = new AbortController();
    const onTurns = () => execOf(id, 'root/a').then((found) => seen.push(found?.turns ?? 0));
    const options = { onTurns, signal: stop.signal, until: () => false };
    const followed = stack.client.follow(id, () => undefined, options).catch(() => undefined);
    await until(() => seen.length > 0, 'the message on subscribing');

    exec.release();

    await until(() => seen.at(-1) > 0, 'a message after the first reply');
    stop.abort();
    await followed;
    expect(seen[0]).toBe(0);
  });

  it.each([
    ['conversations?node=root/nothing', 404],
    ['transcript?name=root', 404],
    ['transcript?name=%00', 400],
    ['transcript?name=root:1:1:refine:0&after=-1', 400],
  ])('refuses %s with %i', async (path, status) => {
    const { id } = await stack.submit({ root: { children: [leaf('a')] } });

    const { body } = await stack.request('GET', `/v1/runs/${id}/${path}`);

    expect(body.status).toBe(status);
  });

  it("splits the spend by tier, and lists runs by status with a pause's cause", async () => {
    const script = { root: { children: [leaf('a')] } };
    const done = await stack.run(script);
    const paused = await stack.run(script, { budgetUsd: 0.001 });

    const spent = Object.values((await stack.client.spend(done.id)).byTier);
    expect(spent.length).toBeGreaterThan(1);
    expect(spent.reduce((sum, usd) => sum + usd)).toBeCloseTo(done.spentUsd, 6);
    expect((await stack.client.list(null, ['running', 'paused'])).runs).toMatchObject([
      { id: paused.id, pauseCause: 'usd' },
    ]);
    expect((await stack.client.list(null, ['succeeded'])).runs[0]).toMatchObject({
      id: done.id,
      pauseCause: null,
    });
    expect((await stack.request('GET', '/v1/runs?status=idle')).status).toBe(400);
  });
});
