import { describe, expect, it } from '@jest/globals';
import { git } from './support/repository';
import { byNode, leaf, told, useStack } from './support/stack';

/** Each leaf follows the one before. */
const chain = (attemptsOf) =>
  ['a', 'b', 'c'].map((key, at, keys) => ({
    key,
    dependsOn: keys.slice(at - 1, at),
    attempts: attemptsOf(key).map((attempt) => ({
      write: { [`${key}.txt`]: `${key}\n` },
      ...attempt,
    })),
  }));
const script = (root, files = undefined) => ({
  files,
  options: { previews: false, poll: false },
  root,
});
const OWNER = { needs: 'one-owner' };

describe('a station', () => {
  const stack = useStack();
  const firstCall = (node, attempt = 1) =>
    stack.calls('exec', node).find((call) => call.attempt === attempt && !call.role);

  it('takes tickets in one conversation, each from its own tree and through its own gates', async () => {
    const attempts = {
      a: [{ review: 'trivial', fix: { 'a.txt': 'fixed by the reviewer\n' } }],
      b: [{ run: ['cat a.txt'], review: 'substantive' }, {}],
      c: [{ review: 'wrong-approach' }, {}],
    };
    const run = await stack.run(script({ stream: OWNER, children: chain((key) => attempts[key]) }));

    expect(byNode(run, 'attempts')).toEqual({ root: 1, 'root/a': 1, 'root/b': 2, 'root/c': 2 });
    expect(git(run.repo, 'rev-list', '--count', `HEAD..${run.branch}`).trim()).toBe('3');
    const { messages } = firstCall('root/c').body;
    expect(messages.at(-1)).toMatchObject({
      role: 'user',
      content: [{ type: 'tool_result' }, { text: expect.stringContaining('scripted for root/c') }],
    });
    expect(JSON.stringify(messages)).toMatch(
      /scripted for root\/a.*fixed by the reviewer.*asked for changes/,
    );
    expect(firstCall('root/c', 2).body.messages).toHaveLength(1);

    const conversations = await stack.client.conversations(run.id, 'root/b');
    expect(conversations.filter(({ step }) => step === 'station')).toHaveLength(2);
  });

  it("delivers its chunk's result as a branch of its own", async () => {
    const stream = {
      key: 'api',
      stream: { needs: 'own-branch' },
      checks: ['test -f c.txt'],
      children: chain(() => [{}]),
    };
    const run = await stack.run(script({ children: [stream, leaf('other')] }));

    expect(run.branches).toMatchObject([{ nodeId: 'root/api', branch: `${run.branch}--api` }]);
    const changed = (branch) =>
      git(run.repo, 'diff', '--name-only', 'HEAD', branch).trim().split('\n');
    expect(changed(run.branches[0].branch)).toEqual(['a.txt', 'b.txt', 'c.txt']);
    expect(changed(run.branch)).toEqual(['a.txt', 'b.txt', 'c.txt', 'other.txt']);
    expect(await (await stack.client.bundle(run.id, 'root/api')).text()).toContain(
      `${run.branches[0].commit} refs/heads/${run.branch}--api`,
    );
  });

  it('sends out read-only scouts, which are metered, outlast an outage and answer briefly', async () => {
    const sent = new Set();
    const once = (what, reply) => (sent.has(what) ? undefined : sent.add(what) && reply);
    const use = (name, input) => ({ content: [{ type: 'tool_use', name, input }] });
    const reply = ({ role, body }) =>
      role === 'scout' && JSON.stringify(body.messages[0]).includes('Where?')
        ? (once('write', use('bash', { command: 'echo sly > a.txt' })) ??
          once('outage', { status: 429, retryAfterSeconds: 0 }) ??
          once('long', use('submit', { answer: 'x'.repeat(5000) })))
        : undefined;
    const children = chain((key) => [key === 'b' ? { scouts: ['Where?', 'Why?'] } : {}]);
    const run = await stack.run(script({ stream: OWNER, children }), {}, { reply });

    expect(git(run.repo, 'show', `${run.branch}:a.txt`)).toBe('a\n');
    expect(byNode(run, 'attempts')['root/b']).toBe(1);
    const heard = told(firstCall('root/c'));
    expect(heard).toMatch(/Scouted: Where\?.*Scouted: Why\?/);
    expect(heard).not.toContain('xxxx');
    const scouts = stack.mock.calls.filter(({ role }) => role === 'scout');
    expect(new Set(scouts.map(({ model }) => model))).toEqual(new Set(['claude-haiku-5-5']));
    expect(told(scouts.at(-1))).toMatch(/read-only/i);
    expect(run.spentUsd).toBeCloseTo(
      stack.mock.calls.reduce((sum, call) => sum + call.costUsd, 0),
      6,
    );
  });

  const page = (name) => `${name} ${'lorem ipsum '.repeat(8)}\n`.repeat(270);
  const FILES = Object.fromEntries(['a', 'b', 'c'].map((key) => [`${key}.md`, page(key)]));

  it.each([
    {
      work: 'tickets that all need the same reading',
      attempt: () => ({ study: Object.keys(FILES) }),
      stream: { sharedTokens: 20_000, ownTokens: 500, turns: 2 },
      cheaper: 'station',
    },
    {
      work: 'long tickets that share nothing',
      attempt: (key) => ({ study: [`${key}.md`], turns: ['true', 'true', 'true', 'true', 'true'] }),
      stream: { sharedTokens: 0, ownTokens: 7000, turns: 8 },
      cheaper: 'sub-agents',
    },
  ])(
    'is billed both ways for $work, and the rule picks $cheaper',
    async ({ attempt, stream, cheaper }) => {
      const billed = async (answers) => {
        const children = chain((key) => [attempt(key)]);
        const run = await stack.run(script({ stream: { ...stream, ...answers }, children }, FILES));
        const [{ staffing }] = await stack.events(run.id, 'node.staffed');
        return {
          by: staffing.by,
          usd: stack.calls('exec').reduce((sum, call) => sum + call.costUsd, 0),
        };
      };
      const both = [await billed(OWNER), await billed({})];
      const chosen = await billed({ isLasting: true });

      expect(both.map(({ by }) => by)).toEqual(['station', 'sub-agents']);
      const [less, more] = both.sort((a, b) => a.usd - b.usd);
      expect([less.by, chosen.by]).toEqual([cheaper, cheaper]);
      expect(chosen.usd).toBeLessThan(more.usd * 0.95);
    },
  );
});

describe('on many machines', () => {
  const stack = useStack({ split: true });

  it('a station survives its killed worker, and moves on with its conversation and edits', async () => {
    const children = chain((key) => [
      key === 'b' ? { turns: ['echo begun > b.txt'], write: {}, run: ['echo ended >> b.txt'] } : {},
    ]);
    children[1].owns = ['b.txt'];
    const { promise: reached, resolve: kill } = Promise.withResolvers();
    let isKilled = false;
    const reply = async ({ step, node, body }) => {
      if (isKilled || step !== 'exec' || node !== 'root/b') return;
      if (!JSON.stringify(body.messages).includes('echo begun')) return;
      isKilled = true;
      await stack.kill('executor', 'SIGKILL');
      kill();
    };
    const { id } = await stack.submit(script({ stream: OWNER, children }), {}, { reply });
    await reached;
    await stack.serve('another', ['--only', 'executor']);
    const run = await stack.atRest(id);

    expect(git(run.repo, 'show', `${run.branch}:b.txt`)).toBe('begun\nended\n');
    expect(byNode(run, 'attempts')['root/b']).toBe(1);
    expect(stack.calls('exec', 'root/a')).toHaveLength(2);
    const last = told(stack.calls('exec', 'root/c').at(-1));
    expect(last).toMatch(/scripted for root\/a.*echo begun.*scripted for root\/c/);
    expect(last.match(/echo begun/g)).toHaveLength(1);
  });
});
