import { expect, it } from '@jest/globals';
import { until } from '@echelon/testing';
import { commitsOn, filesOn } from './repository';
import { leaf, leaves, nodeIn, told } from './stack';

const testOf = (name, body) =>
  `import assert from 'node:assert';\nimport { ${name} } from './${name}.mjs';\n${body}\n`;

/** What must hold however the services are laid out, and whichever backend the queues are on. */
export function mainJobTests(stack) {
  it('retries a failed check with its output, and builds a dependent on the result', async () => {
    const files = {
      'double.test.mjs': testOf('double', "assert.equal(double(3), 6, 'three doubled is six');"),
      'quadruple.test.mjs': testOf('quadruple', 'assert.equal(quadruple(3), 12);'),
    };
    const double = 'export const double = (n) => n * 2;\n';
    const quadruple =
      "import { double } from './double.mjs';\nexport const quadruple = (n) => double(double(n));\n";

    const run = await stack.run({
      files,
      root: {
        checks: ['node double.test.mjs && node quadruple.test.mjs'],
        review: true,
        children: [
          {
            key: 'quadruple',
            title: 'Add quadruple',
            dependsOn: ['double'],
            checks: ['node quadruple.test.mjs'],
            attempts: [{ run: ['cat double.mjs'], write: { 'quadruple.mjs': quadruple } }],
          },
          {
            key: 'double',
            title: 'Add double',
            checks: ['node double.test.mjs'],
            attempts: [
              { write: { 'double.mjs': 'export const double = (n) => n + 2;\n' } },
              { write: { 'double.mjs': double } },
            ],
          },
        ],
      },
    });

    expect(run).toMatchObject({ status: 'succeeded', branch: expect.stringMatching(/^echelon\//) });
    expect(filesOn(run)).toEqual({ ...files, 'double.mjs': double, 'quadruple.mjs': quadruple });
    expect(commitsOn(run)).toEqual(['Add double', 'Add quadruple']);
    expect(nodeIn(run, 'root/double')).toMatchObject({ status: 'done', attempts: 2, version: 1 });
    expect(told(stack.calls('exec', 'root/double').at(-1))).toContain('three doubled is six');
    expect(told(stack.calls('exec', 'root/quadruple').at(-1))).toContain('n * 2');
    expect(stack.calls('review', 'root/double').map((call) => call.attempt)).toEqual([2]);
    expect(told(stack.calls('review', 'root/quadruple')[0])).not.toContain('n * 2');
    expect(run.spentUsd).toBeCloseTo(stack.mock.billedUsd(), 8);

    const atRoot = (await stack.events(run.id, 'gate.passed')).filter((e) => e.nodeId === 'root');
    expect(atRoot.map(({ gate, commit }) => [gate, commit])).toEqual([
      ['check', run.commit],
      ['review', run.commit],
    ]);
  });

  it('finishes other leaves while a slow chunk is still being planned', async () => {
    const { promise: held, resolve: release } = Promise.withResolvers();
    const { id } = await stack.submit(
      {
        root: {
          children: [
            { key: 'slow', children: [leaf('a'), leaf('b')] },
            {
              key: 'probed',
              risks: [{ probe: 'poc' }, { probe: null }, { probe: 'research' }],
              children: [leaf('c')],
            },
            { key: 'quick', children: [leaf('d'), leaf('e')] },
          ],
        },
      },
      {},
      { reply: ({ node }) => (node === 'root/slow' ? held : undefined) },
    );

    const isDone = (run, node) => nodeIn(run, node)?.status === 'done';
    const early = await stack.when(
      id,
      (run) => isDone(run, 'root/quick') && isDone(run, 'root/probed'),
      'the other chunks',
    );
    expect(nodeIn(early, 'root/slow')).toMatchObject({ status: 'running', detail: 'planning' });
    release();

    const run = await stack.atRest(id);
    expect(Object.keys(filesOn(run))).toEqual(['a.txt', 'b.txt', 'c.txt', 'd.txt', 'e.txt']);
    const models = (step, node) => stack.calls(step, node).map((call) => call.model);
    expect(models('refine')).toEqual(['claude-fable-5-2']);
    expect(models('plan', 'root')).toEqual(['claude-fable-5-2']);
    expect(models('plan', 'root/quick')).toEqual(['claude-opus-5-6']);
    expect(new Set(models('exec'))).toEqual(new Set(['claude-sonnet-5-6']));
    expect(models('preview')).toEqual(Array(5).fill('claude-haiku-5-5'));
    expect(models('review')).toEqual(Array(5).fill('claude-fable-5-2'));
    expect(
      stack
        .calls('probe')
        .map((call) => `${call.risk} ${call.model}`)
        .sort(),
    ).toEqual(['0 claude-sonnet-5-6', '2 claude-haiku-5-5']);
    expect(await stack.events(id, 'node.probed')).toHaveLength(2);
  });

  it('lands sixteen leaves that finish at the same moment', async () => {
    const { promise: together, resolve: release } = Promise.withResolvers();
    const isLastTurn = ({ step, body }) => step === 'exec' && body.messages.length > 1;
    const { id } = await stack.submit(
      { root: { children: leaves(16) } },
      { maxConcurrency: 16 },
      { reply: (request) => (isLastTurn(request) ? together : undefined) },
    );
    await until(() => stack.mock.calls.filter(isLastTurn).length === 16, 'all sixteen to be ready');
    release();

    const run = await stack.atRest(id);
    expect(Object.keys(filesOn(run))).toHaveLength(16);
    expect(commitsOn(run)).toHaveLength(16);
    expect(run.nodes.map((node) => node.attempts)).toEqual(Array(17).fill(1));
  });
}
