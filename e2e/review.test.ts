import { describe, expect, it } from '@jest/globals';
import { commitsOn, filesOn } from './support/repository';
import { leaf, nodeIn, told, useStack } from './support/stack';

const stack = useStack();

const options = { previews: false, poll: false };
const one = (more, input = {}) =>
  stack.run({ options, files: FILES, root: { children: [{ key: 'a', ...more }] } }, input);

const TEST = `import { sum } from './sum.js';

test('adds', () => {
  expect(sum(1, 2)).toBe(3);
  expect(sum(-1, 1)).toBe(0);
});
`;
const FILES = {
  'sum.js': 'export const sum = (a, b) => a + b;\n',
  'sum.test.js': TEST,
  'package.json': '{\n  "scripts": {\n    "test": "jest"\n  }\n}\n',
  'jest.config.js': 'export default {\n  verbose: true,\n};\n',
};
const SKIPPED = { 'sum.test.js': TEST.replace('test(', 'test.skip(') };

describe('the audit', () => {
  it.each([
    ['skips a test', SKIPPED],
    ['deletes an assertion', { 'sum.test.js': TEST.replace(/.*-1.*\n/, '') }],
    [
      'sets the test script to true',
      { 'package.json': FILES['package.json'].replace('jest', 'true') },
    ],
    [
      'narrows the runner',
      { 'jest.config.js': "export default {\n  testPathIgnorePatterns: ['sum'],\n};\n" },
    ],
    ['silences the type checker', { 'sum.js': `// @ts-nocheck\n${FILES['sum.js']}` }],
  ])('stops a leaf that %s, though its reviewer approves', async (_, write) => {
    const run = await one({ attempts: [{ write }] }, { maxAttempts: 1, maxDeriskRounds: 0 });

    expect(run).toMatchObject({ branch: null, attention: [{ kind: 'stuck', nodeId: 'root/a' }] });
    expect(run.attention[0].message).toContain(`did not waive:\n- ${Object.keys(write)[0]}`);
  });

  it('gives its findings to the executor, whose next attempt is judged afresh', async () => {
    const mended = { 'sum.test.js': TEST, 'sum.js': 'export const sum = (a, b) => b + a;\n' };
    const run = await one({ attempts: [{ write: SKIPPED }, { write: mended }] });

    expect(filesOn(run)).toMatchObject(mended);
    expect(told(stack.calls('exec').at(-1))).toContain('sum.test.js:3');
    expect(run.waivers).toEqual([]);
  });

  it('lets through what the reviewer waives, once, and shows it in the result', async () => {
    const reason = 'The request says to skip it.';
    const children = [{ key: 'a', attempts: [{ write: SKIPPED, waive: reason }] }];
    const run = await stack.run({ options, files: FILES, root: { review: true, children } });

    expect(filesOn(run)).toMatchObject(SKIPPED);
    expect(run.waivers).toMatchObject([{ nodeId: 'root/a', path: 'sum.test.js', reason }]);
    expect(run.caveats.join()).toContain(reason);
  });

  it('shows leftovers to the reviewer, and leaves the verdict to it', async () => {
    const write = { 'sum.js': `import { join } from 'node:path';\n${FILES['sum.js']}` };
    const run = await one({ attempts: [{ write }] });

    expect(run.status).toBe('succeeded');
    expect(told(stack.calls('review')[0])).toMatch(/<leftovers>\\n- sum\.js:1: [^<]*join/);
  });
});

describe('triage', () => {
  const typo = { write: { 'a.txt': 'Helo\n' }, review: 'trivial' };

  it("folds a trivial fix into the leaf's commit, and checks it again", async () => {
    const run = await one({
      checks: ['grep -q Hel a.txt'],
      attempts: [{ ...typo, fix: { 'a.txt': 'Hello\n' } }],
    });

    expect(filesOn(run)['a.txt']).toBe('Hello\n');
    expect(commitsOn(run)).toEqual(['Build a']);
    expect(nodeIn(run, 'root/a').attempts).toBe(1);
    expect(await stack.stepsOf(run.id, 'check')).toEqual(['root/a', 'root/a']);
    expect(await stack.stepsOf(run.id, 'review')).toEqual(['root/a']);
  });

  it.each([
    ['breaks a check', { 'a.txt': 'Bye\n' }, 'grep -q Hel'],
    ['weakens a test', SKIPPED, 'did not waive'],
  ])('fails the attempt if the fix %s', async (_, fix, message) => {
    const run = await one(
      {
        owns: ['a.txt', 'sum.test.js'],
        checks: ['grep -q Hel a.txt'],
        attempts: [{ ...typo, fix }],
      },
      { maxAttempts: 1, maxDeriskRounds: 0 },
    );

    expect(run).toMatchObject({
      branch: null,
      attention: [{ message: expect.stringContaining(message) }],
    });
  });

  it('keeps a fix within the owned paths', async () => {
    const run = await one({
      attempts: [{ ...typo, fix: { 'sum.js': '' } }, { write: { 'a.txt': 'Hello\n' } }],
    });

    expect(filesOn(run)).toEqual({ ...FILES, 'a.txt': 'Hello\n' });
    expect(nodeIn(run, 'root/a').attempts).toBe(2);
  });

  it('delivers the very commit that holds a fix made at the root', async () => {
    const attempts = [{ review: 'trivial', fix: { 'a.txt': 'fixed\n' } }];
    const run = await stack.run({
      options,
      root: { review: true, checks: ['test -f a.txt'], attempts, children: [leaf('a')] },
    });

    const [{ passed }] = await stack.client.nodes(run.id);
    expect(filesOn(run)).toEqual({ 'a.txt': 'fixed\n' });
    expect([passed.check.commit, passed.review.commit]).toEqual([run.commit, run.commit]);
  });

  it('resumes the same conversation after a substantive fault', async () => {
    await one({
      attempts: [
        { write: { 'a.txt': 'first draft' }, review: 'substantive', feedback: 'Say more.' },
        { write: { 'a.txt': 'second' } },
      ],
    });

    expect(told(stack.calls('exec').at(-1))).toMatch(/first draft.*Say more\./);
  });

  it.each([
    [false, 'sonnet', 'claude-sonnet-5-6'],
    [true, 'opus', 'claude-opus-5-6'],
  ])(
    'starts afresh on a new brief after a wrong approach (beyond its tier: %s)',
    async (beyondTier, tier, model) => {
      const wrong = {
        write: { 'old.txt': 'first draft' },
        review: 'wrong-approach',
        rebrief: 'Use a table.',
      };
      const run = await one({
        brief: 'Use any means.',
        owns: ['old.txt', 'a.txt'],
        attempts: [{ ...wrong, beyondTier }, { write: { 'a.txt': 'table' } }],
      });

      const fresh = stack.calls('exec').at(-1);
      expect(filesOn(run)).toEqual({ ...FILES, 'a.txt': 'table' });
      expect([fresh.model, nodeIn(run, 'root/a').tier]).toEqual([model, tier]);
      expect(told(fresh)).toContain('Use a table.');
      expect(told(fresh)).not.toMatch(/first draft|Use any means/);
    },
  );
});

describe('further reviewers', () => {
  it('work beside the first, without the plan, and each can send the work back', async () => {
    const reviewing = stack.hold({ step: 'review' });
    const attempts = [
      { write: { 'a.txt': '1' }, objections: { security: 'It leaks the key.' } },
      { write: { 'a.txt': '2' } },
    ];
    const { id } = await stack.submit({
      options,
      root: {
        summary: 'The secret plan.',
        children: [{ key: 'a', reviewers: ['security', 'speed'], attempts }],
      },
    });
    await reviewing.reached(3);
    reviewing.release();

    expect(filesOn(await stack.atRest(id))).toEqual({ 'a.txt': '2' });
    expect(told(stack.calls('exec').at(-1))).toContain('It leaks the key.');
    const further = stack.calls('review').filter((call) => told(call).includes('<your_concern>'));
    expect(further).toHaveLength(4);
    for (const call of further) {
      expect(told(call)).not.toContain('The secret plan.');
      expect(call.body.tools.map((tool) => tool.name)).not.toContain('write');
    }
  });
});

it("tells a leaf's reviewer what the person told its lead", async () => {
  const run = await stack.run({
    options,
    root: { children: [{ key: 'c', children: [leaf('a')] }] },
  });
  await stack.edit(run.id, 'root/c', 'brief', 'Mind the accents.');
  await stack.atRest(run.id);

  await stack.edit(run.id, 'root/c', 'preview', null);

  await stack.atRest(run.id);
  expect(
    stack.calls('review', 'root/c/a').map((call) => told(call).includes('Mind the accents.')),
  ).toEqual([false, true]);
});
