import { expect, it } from '@jest/globals';
import { commitsOn, filesOn } from './support/repository';
import { nodeIn, told, useStack, writing } from './support/stack';

const stack = useStack();

const options = { previews: false, maxAttempts: 1, poll: false };
const stub = (name, text = 'ECHELON_STUB') =>
  `export function ${name}() {\n  throw new Error('${text}');\n}\n`;
const SEAMS = {
  'index.mjs': "export * from './a.mjs';\nexport * from './b.mjs';\n",
  'a.mjs': stub('a'),
  'b.mjs': stub('b'),
};
const fills = (key, more = {}) =>
  writing(key, { [`${key}.mjs`]: `export const ${key} = () => '${key}';\n` }, more);
const seamed = (children, more = {}) => ({
  seams: SEAMS,
  seamsChecks: ['node index.mjs'],
  children,
  ...more,
});

it("commits seams at the lead's tier, and then runs the children side by side on them", async () => {
  const executing = stack.hold({ step: 'exec' });
  const { id } = await stack.submit({
    options,
    root: {
      children: [
        {
          key: 'c',
          ...seamed([fills('a', { reads: ['index.mjs'], checks: ['node index.mjs'] }), fills('b')]),
        },
      ],
    },
  });
  await executing.reached(2);
  executing.release();
  const run = await stack.atRest(id);

  expect(commitsOn(run)).toEqual(['Declare the interfaces: Build c', 'Build a', 'Build b']);
  expect(filesOn(run)['index.mjs']).toBe(SEAMS['index.mjs']);
  expect(stack.calls('seams')[0]).toMatchObject({ node: 'root/c', model: 'claude-opus-5-6' });
  expect(told(stack.calls('exec', 'root/c/a')[0])).toMatch(/keep_to>\\nindex\.mjs/);
  expect(run.nodes.map((node) => node.id)).toEqual(['root', 'root/c', 'root/c/a', 'root/c/b']);
  expect(nodeIn(run, 'root/c').seams).toMatchObject({
    status: 'done',
    gates: [
      { gate: 'check', state: 'passed' },
      { gate: 'review', state: 'passed' },
    ],
  });
});

it('starts no child on a skeleton that does not build, and skips them with it', async () => {
  const broken = seamed([fills('a'), fills('b')], { seams: { ...SEAMS, 'b.mjs': 'export {' } });
  const run = await stack.run({
    options,
    root: { children: [{ key: 'c', ...broken }, writing('other', { 'other.txt': 'x' })] },
  });

  expect(run.attention).toMatchObject([{ kind: 'stuck', nodeId: 'root/c' }]);
  expect(nodeIn(run, 'root/c').status).toBe('stuck');
  expect(await stack.stepsOf(run.id, 'exec')).toEqual(['root/other']);

  const ended = await stack.answer(run, { action: 'skip' });
  expect(Object.keys(filesOn(ended))).toEqual(['other.txt']);
  expect(ended.skipped.map((node) => node.id)).toEqual(['root/c', 'root/c/a', 'root/c/b']);
});

it.each(['ECHELON_STUB', 'not implemented'])(
  'delivers nothing while a stub says "%s"',
  async (text) => {
    const idle = writing('b', { 'b.txt': 'b' }, { owns: ['b.mjs', 'b.txt'] });
    const run = await stack.run({
      options,
      root: seamed([fills('a'), idle], { seams: { ...SEAMS, 'b.mjs': stub('b', text) } }),
    });

    expect(run).toMatchObject({
      branch: null,
      attention: [
        { nodeId: 'root', message: expect.stringMatching(/still unfilled: b\.mjs:2\.$/) },
      ],
    });
  },
);

it("tells a leaf's reviewer of a stub in its own paths, and of no other", async () => {
  const idle = writing('b', { 'b.txt': 'b' }, { owns: ['b.mjs', 'b.txt'] });
  await stack.run({ options, root: seamed([fills('a'), idle]) });

  expect(told(stack.calls('review', 'root/b')[0])).toContain('b.mjs:2: A stub in its own paths');
  expect(told(stack.calls('review', 'root/a')[0])).not.toContain('<leftovers>');
});

it("does not mistake the repository's own text, or an outer lead's stubs, for its own", async () => {
  const inner = { key: 'c', seams: { 'c.mjs': stub('c') }, children: [fills('c'), fills('a')] };
  const run = await stack.run({
    options,
    files: { 'notes.md': 'Agents write ECHELON_STUB.\n' },
    root: seamed([inner, fills('b', { dependsOn: ['c'] })]),
  });

  expect(run.status).toBe('succeeded');
});

it('does again only the children whose files new seams have changed', async () => {
  const children = [fills('a'), fills('b')];
  const seams = { ...SEAMS, 'b.mjs': `// Gives its name.\n${stub('b')}` };
  const run = await stack.run({
    options,
    root: seamed(children, { revised: seamed(children, { seams }) }),
  });

  await stack.edit(run.id, 'root', 'plan', 'Document b.');

  const again = await stack.atRest(run.id);
  expect(again.status).toBe('succeeded');
  expect(await stack.stepsOf(run.id, 'exec')).toEqual(['root/a', 'root/b', 'root/b']);
});
