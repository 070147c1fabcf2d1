import { formsSchema, refinementSchema } from '@echelon/domain';
import { expect, it } from '@jest/globals';
import type { ScenarioQuestion } from '..';
import { play } from '../test/play';

const REFINE = { step: 'refine' };
const questions: ScenarioQuestion[] = [
  { question: 'Keep the old flag?', recommended: 'Yes', alternatives: ['No'] },
  { question: 'Which format?', recommended: 'CSV', alternatives: ['JSON'], reason: 'It is used.' },
  { question: 'What name?', recommended: 'report' },
  { question: 'Any limit?', recommended: 'no', kind: 'text' },
];

it('asks in the first round, and revises the goal in the next, at the pace of a new step', async () => {
  const { open, mock } = await play(
    {},
    {
      questions,
      goal: { title: 'Export', brief: 'First', assumptions: ['UTF-8'] },
      revisedGoal: { brief: 'Second' },
      outputTokens: { refine: 700 },
    },
  );
  const talk = open();

  const first = refinementSchema.parse(await talk.answer(REFINE));
  talk.followUp('Use JSON.');
  const second = refinementSchema.parse(await talk.answer(REFINE));

  expect(first.brief).toBe('First');
  expect(first.questions).toHaveLength(4);
  expect(second).toEqual({ ...first, brief: 'Second', questions: [] });
  expect(mock.calls.map(({ usage }) => usage.outputTokens)).toEqual([700, 700]);
});

it.each([0, 2])('cuts its questions when told to ask at most %i', async (limit) => {
  const talk = (await play({}, { questions })).open();

  await talk.answer(REFINE);
  talk.refuse(`You asked 4 questions. Ask at most ${limit}.`);

  expect(await talk.answer(REFINE)).toMatchObject({
    questions: questions.slice(0, limit).map(({ question }) => ({ question })),
  });
});

it('makes a form for each question in the request', async () => {
  const { ask } = await play({}, { questions });
  const formsFor = async (asked: ScenarioQuestion[]) => {
    const brief = asked.map(({ question }) => `<question>\n${question}\n</question>`).join('\n');
    return formsSchema.parse(await ask({ step: 'form' }, brief)).forms;
  };

  expect(await formsFor(questions)).toMatchObject([
    { kind: 'confirm', label: 'Keep the old flag?', recommended: 'yes', options: [] },
    { kind: 'choice', options: ['CSV', 'JSON'], reason: 'It is used.' },
    { kind: 'text', recommended: 'report' },
    { kind: 'text', recommended: 'no' },
  ]);
  expect(await formsFor(questions.slice(2, 3))).toMatchObject([{ label: 'What name?' }]);
});
