import { describe, expect, it } from '@jest/globals';
import { leaf, submitting, told, useStack } from './support/stack';

const stack = useStack();

const INTERACTIVE = { interactive: true, previews: false };
const root = { children: [leaf('a')] };
const goal = { title: 'Add an export', brief: 'Export the list as CSV.' };
const revisedGoal = { brief: 'Export the list as JSON.' };
const questions = [
  { question: 'Which format?', recommended: 'CSV', alternatives: ['JSON'], reason: 'It is usual.' },
  { question: 'Add a header row?', recommended: 'yes' },
  { question: 'What is the file called?', recommended: 'list.csv' },
];
const asking = { goal, revisedGoal, questions, root };

const rootBrief = async ({ id }) => (await stack.client.versions(id, 'root')).at(-1).brief;
const stepsCalled = () => stack.mock.calls.map(({ step, model }) => `${step} ${model}`);

describe('questions', () => {
  it('are rendered at once, and come one at a time with no model call, across a kill', async () => {
    const first = await stack.run(asking, INTERACTIVE);
    expect(first.status).toBe('waiting');
    expect(first.attention).toMatchObject([
      {
        kind: 'question',
        number: 1,
        of: 3,
        form: {
          kind: 'choice',
          label: 'Which format?',
          options: ['CSV', 'JSON'],
          recommended: 'CSV',
          reason: 'It is usual.',
        },
      },
    ]);

    const reply = (run, answer) => stack.client.answer(run.id, run.attention[0].id, { answer });
    const second = await reply(first, 'CSV');
    expect(second.attention).toMatchObject([{ number: 2, form: { kind: 'confirm' } }]);

    await stack.restart('SIGKILL');
    expect((await stack.client.get(first.id)).attention).toEqual(second.attention);
    const third = await reply(second, true);
    expect(third.attention).toMatchObject([{ number: 3, form: { kind: 'text' } }]);

    const proposed = await reply(third, 'list.csv');
    expect(proposed.attention).toMatchObject([{ kind: 'goal', goal }]);
    expect(stepsCalled()).toEqual(['refine claude-fable-5-2', 'form claude-haiku-5-5']);
  });

  it('send the goal back to its author once, if an answer is not the recommended one', async () => {
    let run = await stack.run(asking, INTERACTIVE);
    for (const answer of ['JSON', false, 'list.csv']) run = await stack.answer(run, { answer });

    expect(run.attention).toMatchObject([{ kind: 'goal', goal: revisedGoal }]);
    expect(stack.calls('refine')).toHaveLength(2);
    expect(told(stack.calls('refine')[1])).toMatch(/Which format\? JSON.*header row\? no/);

    run = await stack.answer(run, { approved: true });
    expect(run.status).toBe('succeeded');
    expect(await rootBrief(run)).toBe(revisedGoal.brief);
    expect(told(stack.calls('exec')[0])).toContain('Which format? JSON');
  });

  it.each([
    [2, { kind: 'question', number: 1, of: 2 }],
    [0, { kind: 'goal' }],
  ])('keep to a maxQuestions of %i', async (maxQuestions, item) => {
    const run = await stack.run(asking, { ...INTERACTIVE, maxQuestions });

    expect(run.attention).toMatchObject([item]);
  });

  it('are asked as they were written when no model can render them', async () => {
    const run = await stack.run(asking, INTERACTIVE, {
      reply: ({ step }) => (step === 'form' ? submitting({ forms: [] }) : undefined),
    });

    expect(run.attention).toMatchObject([
      { of: 3, form: { label: 'Which format?', options: ['CSV', 'JSON'] } },
    ]);
  });

  it('refuse an answer of the wrong shape, and a second answer', async () => {
    const run = await stack.run(asking, INTERACTIVE);
    const send = (body) =>
      stack.request('POST', `/v1/runs/${run.id}/attention/${run.attention[0].id}`, body);

    for (const body of [{}, { approved: true }, { answer: ' ' }, { answer: 7 }]) {
      const refused = await send(body);
      expect(refused.status).toBe(400);
      expect(refused.body.detail).toContain('answer');
    }
    expect((await send({ answer: 'CSV' })).status).toBe(200);
    expect((await send({ answer: 'JSON' })).status).toBe(409);
    expect((await stack.client.get(run.id)).answers).toMatchObject([{ answer: 'CSV' }]);
  });

  it('become assumptions when nobody is there', async () => {
    const run = await stack.run({ ...asking, goal: { assumptions: ['It is UTF-8.'] } });

    expect(run.status).toBe('succeeded');
    expect(run.assumptions).toEqual([
      'It is UTF-8.',
      'Which format? CSV',
      'Add a header row? yes',
      'What is the file called? list.csv',
    ]);
    expect(stack.calls('form')).toEqual([]);
    expect(told(stack.calls('plan')[0])).toContain('Which format? CSV');
  });
});

describe('the goal', () => {
  const proposing = { goal, revisedGoal, root };

  it("becomes the root's brief in the person's own words", async () => {
    const prompt = '  Export it as TSV, "quoted".\r\n\r\n\tNo header. ';
    const proposed = await stack.run(proposing, INTERACTIVE);
    expect(stepsCalled()).toEqual(['refine claude-fable-5-2']);

    const run = await stack.answer(proposed, { approved: true, prompt, note: 'Keep it short.' });

    expect(run.status).toBe('succeeded');
    expect(await rootBrief(run)).toBe(prompt);
    expect(stack.calls('refine')).toHaveLength(1);
    expect(told(stack.calls('plan')[0])).toMatch(/Export it as TSV.*Keep it short/);
    expect(told(stack.calls('plan')[0])).not.toContain(goal.brief);
  });

  it('goes back with a note, as often as the person likes', async () => {
    let run = await stack.run(proposing, INTERACTIVE);
    for (const note of ['I meant JSON.', 'And sort it.']) {
      run = await stack.answer(run, { approved: false, note });
      expect(run.attention).toMatchObject([{ kind: 'goal', goal: revisedGoal }]);
      expect(told(stack.calls('refine').at(-1))).toContain(note);
    }
    expect(stack.calls('plan')).toEqual([]);

    expect(await rootBrief(await stack.answer(run, { approved: true }))).toBe(revisedGoal.brief);
  });

  it('can be written by the person while its author is still at work', async () => {
    const refining = stack.hold({ step: 'refine' });
    const { id } = await stack.submit(proposing, INTERACTIVE);
    await refining.reached();

    await stack.edit(id, 'root', 'brief', 'Export it as XML.');

    await refining.aborted();
    expect((await stack.atRest(id)).status).toBe('succeeded');
    expect(told(stack.calls('plan')[0])).toContain('Export it as XML.');
  });
});
