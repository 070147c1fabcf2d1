import { until } from '@echelon/testing';
import { describe, expect, it } from '@jest/globals';
import { commitsOn, filesOn, git } from './support/repository';
import { byNode, leaf, nodeIn, told, useStack, writing } from './support/stack';

const stack = useStack();

const options = { previews: false };
const WORDS = '  Say "héllo" 🙂 <b>$(date)</b>\r\n\n\t- and {{this}}\\n ';
const quotes = (call, text) => told(call).includes(JSON.stringify(text.trim()).slice(1, -1));

/** A leaf that writes these texts to its file, one in each version. */
function versioned(key, text, ...later) {
  const revised = later.length > 0 ? versioned(key, ...later) : undefined;
  return writing(key, { [`${key}.txt`]: text }, { revised });
}

describe('during planning', () => {
  it('a new goal aborts the plan, and is not refined again', async () => {
    const planning = stack.hold({ step: 'plan', version: 1 });
    const { id } = await stack.submit({
      options,
      goal: { brief: 'Build a.' },
      root: { children: [leaf('a')], revised: { children: [leaf('b')] } },
    });
    await planning.reached();

    expect(nodeIn(await stack.edit(id, 'root', 'brief', WORDS), 'root').version).toBe(2);

    await planning.aborted();
    expect(filesOn(await stack.atRest(id))).toEqual({ 'b.txt': 'b\n' });
    expect(stack.calls('refine')).toHaveLength(1);
    expect(quotes(stack.calls('exec')[0], WORDS)).toBe(true);
    expect(await stack.client.versions(id, 'root')).toMatchObject([
      { version: 1, brief: 'Build a.', ending: { by: 'person' } },
      { version: 2, brief: WORDS, editedByPerson: ['brief'], ending: null },
    ]);
  });

  it("a chunk's new brief is what it is planned from", async () => {
    const planning = stack.hold({ step: 'plan', node: 'root/c', version: 1 });
    const chunk = { key: 'c', children: [leaf('a')], revised: { children: [leaf('b')] } };
    const { id } = await stack.submit({ options, root: { children: [chunk] } });
    await planning.reached();

    await stack.edit(id, 'root/c', 'brief', WORDS);

    expect(filesOn(await stack.atRest(id))).toEqual({ 'b.txt': 'b\n' });
    expect(quotes(stack.calls('plan', 'root/c')[1], WORDS)).toBe(true);
    expect(stack.calls('plan', 'root')).toHaveLength(1);
  });

  it("a finding takes the place of its probe's, and goes to its planner and reviewers alone", async () => {
    const probing = stack.hold({ step: 'probe' });
    const risks = [
      { probe: null, description: 'Routine?' },
      { probe: 'poc', description: 'Fast?' },
    ];
    const { id } = await stack.submit({
      options,
      root: {
        risks,
        children: [leaf('a')],
        revised: { risks, review: true, children: [leaf('b')] },
      },
    });
    await probing.reached();

    await stack.edit(id, 'root', 'finding', WORDS);

    await probing.aborted();
    expect(filesOn(await stack.atRest(id))).toEqual({ 'b.txt': 'b\n' });
    expect(stack.calls('probe')).toHaveLength(1);
    expect(stack.mock.calls.filter((call) => quotes(call, WORDS))).toMatchObject([
      { step: 'plan', version: 2 },
      { step: 'review', node: 'root/b' },
      { step: 'review', node: 'root' },
    ]);
    expect((await stack.client.nodes(id))[0].plan.risks).toMatchObject([
      { finding: null },
      { finding: { report: WORDS } },
    ]);
  });
});

describe('during execution', () => {
  /** Submits a run, and waits until `a` is done and the first version of `b` is executing. */
  async function midway(root, input = options) {
    const executing = stack.hold({ step: 'exec', node: 'root/b', version: 1 });
    const { id } = await stack.submit({ root }, input);
    await Promise.all([stack.whenDone(id, 'root/a'), executing.reached()]);
    return { id, executing };
  }
  const children = [leaf('a'), versioned('b', 'one\n', 'two\n')];

  it.each([
    ['brief', { brief: WORDS }, 2],
    ['preview', { preview: { text: WORDS, tag: 'never executed' } }, 1],
  ])("a leaf's new %s aborts that leaf alone", async (field, shown, previews) => {
    const { id, executing } = await midway({ children }, {});

    await stack.edit(id, 'root/b', field, WORDS);

    await executing.aborted();
    const run = await stack.atRest(id);
    expect(filesOn(run)).toEqual({ 'a.txt': 'a\n', 'b.txt': 'two\n' });
    expect(byNode(run, 'version')).toEqual({ root: 1, 'root/a': 1, 'root/b': 2 });
    expect(await stack.stepsOf(id, 'exec')).toEqual(['root/a', 'root/b']);
    expect(stack.calls('preview', 'root/b')).toHaveLength(previews);
    for (const step of ['exec', 'review']) {
      expect(quotes(stack.calls(step, 'root/b').at(-1), WORDS)).toBe(true);
    }
    expect((await stack.client.versions(id, 'root/b'))[1]).toMatchObject(shown);
  });

  it('a plan in words is turned into children, and stays as it was written', async () => {
    const { id, executing } = await midway({
      children,
      revised: { children: [leaf('a'), leaf('c')] },
    });

    await stack.edit(id, 'root', 'plan', WORDS);

    await executing.aborted();
    expect(filesOn(await stack.atRest(id))).toEqual({ 'a.txt': 'a\n', 'c.txt': 'c\n' });
    expect(await stack.stepsOf(id, 'exec')).toEqual(['root/a', 'root/c']);
    expect(quotes(stack.calls('plan')[1], WORDS)).toBe(true);
    expect((await stack.client.nodes(id))[0].plan.summary).toBe(WORDS);
  });

  it('a whole plan is taken with no planner', async () => {
    const { id } = await midway({ children });
    const estimate = { tokens: 1, costUsd: 1, minutes: 1 };
    const b = {
      key: 'b',
      kind: 'leaf',
      title: 'Redo b',
      brief: 'Write two.',
      owns: ['b.txt'],
      estimate,
    };

    await stack.edit(id, 'root', 'plan', { summary: 'Mine.', keep: ['a'], children: [b] });

    const run = await stack.atRest(id);
    expect(commitsOn(run)).toEqual(['Build a', 'Redo b']);
    expect(byNode(run, 'version')).toEqual({ root: 2, 'root/a': 1, 'root/b': 2 });
    expect(stack.calls('plan')).toHaveLength(1);
  });

  it("a person's brief outlasts its lead's next plan", async () => {
    const { id } = await midway({
      children,
      revised: { children: [leaf('a', { brief: 'Other.' }), children[1]] },
    });
    await stack.edit(id, 'root/a', 'brief', WORDS);

    await stack.edit(id, 'root', 'plan', 'Think again.');

    await until(async () => (await stack.events(id, 'node.planned')).length === 2, 'the plan');
    expect((await stack.client.versions(id, 'root/a')).at(-1)).toMatchObject({
      version: 2,
      brief: WORDS,
    });
  });

  it('a bad edit names its field and changes nothing, and of two at once one is stale', async () => {
    const { id } = await midway({ children });
    const path = `/v1/runs/${id}/edits`;
    const edit = { nodeId: 'root/b', version: 1, field: 'brief', value: 'New.' };
    const { seq } = await stack.client.get(id);

    for (const [change, status, field] of [
      [{ nodeId: 'root/nobody' }, 400, 'nodeId'],
      [{ version: undefined }, 400, 'version'],
      [{ version: 2 }, 409, 'version'],
      [{ field: 'title' }, 400, 'field'],
      [{ field: 'plan' }, 400, 'field'],
      [{ field: 'finding' }, 400, 'field'],
      [{ value: ' \n' }, 400, 'value'],
      [{ value: null }, 400, 'value'],
      [{ nodeId: 'root', field: 'plan', value: { summary: 'Empty.' } }, 400, 'value'],
      [{ nodeId: 'root', field: 'plan', value: 7 }, 400, 'value'],
    ]) {
      const { body } = await stack.request('POST', path, { ...edit, ...change });
      expect({ change, ...body }).toMatchObject({ change, status, errors: [{ field }] });
    }
    expect((await stack.client.get(id)).seq).toBe(seq);
    expect((await stack.request('GET', `/v1/runs/${id}/nodes/root/nobody`)).status).toBe(404);

    const both = await Promise.all([1, 2].map(() => stack.request('POST', path, edit)));
    expect(both.map(({ status }) => status).sort()).toEqual([200, 409]);
    const { body } = await stack.request('GET', `/v1/runs/${id}/nodes/root/b`);
    expect(body.versions.map(({ version }) => version)).toEqual([1, 2]);
  });
});

describe('on a finished run', () => {
  const finished = {
    options,
    root: {
      checks: ['git rev-parse HEAD'],
      children: [leaf('a'), versioned('b', 'one\n', 'two\n', 'three\n')],
    },
  };
  const tipOf = ({ repo }, ref) => git(repo, 'rev-parse', ref).trim();

  async function revise(run, nodeId = 'root/b', field = 'brief', value = 'Count on.') {
    expect((await stack.edit(run.id, nodeId, field, value)).status).toBe('running');
    return stack.atRest(run.id);
  }

  it('each puts one more commit on its branch, gated at the root', async () => {
    let before = await stack.run(finished);
    for (const text of ['two\n', 'three\n']) {
      const run = await revise(before);

      expect(run).toMatchObject({
        status: 'succeeded',
        branch: before.branch,
        attention: [{ kind: 'poll' }],
      });
      expect(filesOn(run)).toEqual({ 'a.txt': 'a\n', 'b.txt': text });
      expect([tipOf(run, `${run.branch}^`), tipOf(run, run.branch)]).toEqual([
        before.commit,
        run.commit,
      ]);
      expect((await stack.client.nodes(run.id))[0].passed.check.commit).toBe(run.commit);
      before = run;
    }
    expect(await stack.stepsOf(before.id, 'exec')).toEqual([
      'root/a',
      'root/b',
      'root/b',
      'root/b',
    ]);
    expect(await stack.stepsOf(before.id, 'score')).toHaveLength(3);
  });

  it.each([
    ['has moved', ({ repo, branch }) => git(repo, 'branch', '-f', branch, `${branch}^`)],
    ['is checked out', ({ repo, branch }) => git(repo, 'checkout', branch)],
  ])('the commit goes on a new branch if that one %s', async (_, touch) => {
    const before = await stack.run(finished);
    touch(before);
    const theirs = tipOf(before, before.branch);

    const run = await revise(before);

    expect(run.branch).toBe(`${before.branch}-2`);
    expect(tipOf(run, `${run.branch}^`)).toBe(before.commit);
    expect(tipOf(run, before.branch)).toBe(theirs);
    expect(git(run.repo, 'status', '--porcelain')).toBe('');
  });

  it('a new goal drops and adds work in one commit', async () => {
    const before = await stack.run({
      options,
      root: { children: [leaf('a'), leaf('b')], revised: { children: [leaf('a'), leaf('c')] } },
    });

    const run = await revise(before, 'root', 'brief', 'Build c, not b.');

    expect(git(run.repo, 'diff', '--name-status', `${run.branch}^`, run.branch)).toBe(
      'D\tb.txt\nA\tc.txt\n',
    );
    expect(tipOf(run, `${run.branch}^`)).toBe(before.commit);
    expect(await stack.stepsOf(run.id, 'exec')).toEqual(['root/a', 'root/b', 'root/c']);
  });

  it('a preview of null has the leaf done again', async () => {
    const run = await revise(await stack.run(finished), 'root/b', 'preview', null);

    expect(filesOn(run)['b.txt']).toBe('two\n');
    expect(told(stack.calls('exec').at(-1))).toContain('rejected the result of root/b');
  });

  it("the branch stays as it was while the root's gate fails", async () => {
    const before = await stack.run(
      { options, root: { ...finished.root, checks: ['grep one b.txt'] } },
      { maxAttempts: 1 },
    );

    const run = await revise(before);

    expect(run).toMatchObject({
      status: 'waiting',
      attention: [{ kind: 'stuck', nodeId: 'root' }],
    });
    expect(tipOf(run, run.branch)).toBe(before.commit);
  });

  it('a failed run is revived, with the dependents that were skipped', async () => {
    const a = { key: 'a', owns: ['a.txt'], attempts: [{ blocked: 'No.' }], revised: leaf('a') };
    const stuck = await stack.run(
      { options, root: { children: [a, leaf('b', { dependsOn: ['a'] })] } },
      { maxDeriskRounds: 0 },
    );
    const failed = await stack.answer(stuck, { action: 'skip' });
    expect(failed).toMatchObject({ status: 'failed', branch: null });

    const run = await revise(failed, 'root/a');

    expect(run).toMatchObject({ status: 'succeeded', reason: null, skipped: [] });
    expect(commitsOn(run)).toEqual(['Build a', 'Build b']);
  });

  it('a cancelled run stays cancelled', async () => {
    stack.hold({ step: 'refine' });
    const { id } = await stack.submit(finished);
    await stack.client.command(id, 'cancel');

    await expect(stack.edit(id, 'root', 'brief', 'Again.')).rejects.toThrow(/cancelled/);
  });
});
