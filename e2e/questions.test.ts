import { expect, it } from '@jest/globals';
import { git } from './support/repository';
import { byNode, leaf, nodeIn, submitting, told, useStack } from './support/stack';

const stack = useStack();

const COLOUR = { question: 'Which colour?', options: ['Blue.', 'Red.'] };
const asker = (ask, write = { 'a.txt': 'a\n' }) => ({
  key: 'a',
  owns: ['a.txt', 'draft.txt'],
  attempts: [{ asks: [{ ...COLOUR, ...ask }], write }],
});
const script = (children, files = undefined) => ({
  files,
  options: { previews: false, poll: false },
  root: { children },
});
const filesOf = (run) => git(run.repo, 'ls-tree', '--name-only', run.branch).trim().split('\n');

it('answers for the person, and the asker goes on with its conversation and its work', async () => {
  const ask = { paths: ['spare.txt'], write: { 'draft.txt': 'begun\n' } };
  const run = await stack.run(script([asker(ask, { 'spare.txt': 'granted\n' })]));

  expect([run.status, nodeIn(run, 'root/a').attempts]).toEqual(['succeeded', 1]);
  expect(filesOf(run)).toEqual(expect.arrayContaining(['draft.txt', 'spare.txt']));
  expect(told(stack.calls('exec').at(-1))).toMatch(/begun.*Answer: Blue\..*spare.txt may now be/);
  expect(told(stack.calls('review')[0])).toContain('Answer: Blue.');
  expect(run.calls).toMatchObject([
    {
      kind: 'answer',
      said: 'Blue.',
      reason: expect.stringContaining('criterion 1'),
      hindsight: { grade: 'validated' },
    },
  ]);
});

it('answers on the ground of a priority that exists', async () => {
  const put = (priorities) => stack.request('PUT', '/v1/priorities', { priorities });
  await put([{ id: 'brand', description: 'Keep to our colours.' }]);
  const run = await stack.run(
    script([asker({ assessment: { criterion: null, priority: 'brand' } })]),
  );
  await put([]);

  expect(run.status).toBe('succeeded');
  expect(told(stack.calls('decide')[0])).toContain('brand: Keep to our colours.');
});

it.each([
  ['no criterion or priority is named', { assessment: { criterion: null } }, /No priority/],
  [
    'the named priority does not exist',
    { assessment: { criterion: null, priority: 'x' } },
    /not exist/,
  ],
  ['it is not reversible', { assessment: { isReversible: false } }, /not reversible/],
  ['it concerns others', { assessment: { concernsOnlyAsker: false } }, /other tasks/],
  ['another leaf owns the path', { paths: ['b.txt'] }, /belong to root\/b/],
  ['confidence is low', { assessment: { confidence: 0.5 } }, /Confidence is 50%/],
  ['it is a hard gate', { assessment: { hardGate: 'pushing', confidence: 1 } }, /pushing/],
])('escalates when only this fails: %s', async (_, ask, unmet) => {
  const waiting = await stack.run(script([asker(ask), leaf('b')]), { maxConcurrency: 1 });

  // The only slot went on to the other leaf.
  expect(byNode(waiting, 'status')).toMatchObject({ 'root/a': 'waiting', 'root/b': 'done' });
  expect(waiting).toMatchObject({
    status: 'waiting',
    attention: [
      { kind: 'escalation', nodeId: 'root/a', about: { unmet: [expect.stringMatching(unmet)] } },
    ],
  });
  const { options, recommended } = waiting.attention[0].form;
  expect([options.length > 1, options.includes(recommended)]).toEqual([true, true]);
});

it('changes a protected path only on the word of a person, who may answer after a restart', async () => {
  const files = { '.echelon.yml': 'protected: [deploy.sh]\n', 'deploy.sh': 'old\n' };
  const ask = {
    paths: ['deploy.sh'],
    write: { 'deploy.sh': 'sly\n' },
    assessment: { confidence: 1 },
  };
  const waiting = await stack.run(script([asker(ask, { 'deploy.sh': 'new\n' })], files));
  expect(waiting.attention[0].about.unmet).toEqual([
    'Only a person decides on changing protected paths.',
  ]);
  expect((await stack.client.diff(waiting.id)).stat.fileCount).toBe(0);

  await stack.restart('SIGKILL');
  const run = await stack.answer(waiting, { answer: 'allow' });

  expect(git(run.repo, 'show', `${run.branch}:deploy.sh`)).toBe('new\n');
  expect(run.caveats).toContain('A person allowed a change to the protected path deploy.sh.');
  expect(run.calls).toMatchObject([{ kind: 'recommendation', hindsight: { grade: 'validated' } }]);
});

it('overturns through the cascade, and a poor score raises the confidence needed', async () => {
  const { selfAudit } = stack.client;
  const before = await selfAudit.scores();
  const reply = (request) =>
    request.step === 'exec' &&
    told(request).includes("engineer's answer: Red.") &&
    request.body.messages.length === 1
      ? {
          content: [
            { type: 'tool_use', name: 'write', input: { file_path: 'a.txt', content: 'red\n' } },
          ],
        }
      : request.step === 'exec' && request.version === 2
        ? submitting({ status: 'done', summary: 'Made it red.' })
        : undefined;
  const first = await stack.run(script([asker({})]), {}, { reply });
  const [{ id: callId }] = first.calls;

  await selfAudit.overturn(first.id, callId, 'Red.');
  const redone = await stack.atRest(first.id);
  expect(git(redone.repo, 'show', `${redone.branch}:a.txt`)).toBe('red\n');
  expect(nodeIn(redone, 'root/a').version).toBe(2);
  expect((await selfAudit.calls('answer')).calls[0]).toMatchObject({
    ...{ runId: first.id, id: callId },
    hindsight: { grade: 'contradicted', reason: 'A person overturned it.' },
  });
  expect([before.confidence, (await selfAudit.scores()).confidence]).toEqual([0.8, 0.88]);

  // The very same assessment is no longer enough.
  const next = await stack.run(script([asker({})]));
  expect(next.attention[0].about.unmet).toEqual(['Confidence is 85%, and 88% is needed.']);

  await selfAudit.grade(first.id, callId, { grade: 'validated', note: 'I changed my mind.' });
  expect(await selfAudit.scores()).toMatchObject({ interference: { score: 1 }, confidence: 0.8 });
});
