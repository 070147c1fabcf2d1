// What waits for a person, and what they may answer.
import * as z from 'zod';
import { formSchema, goalSchema } from '../answers';
import { publicId } from '../plan/seams';
import { verbatim } from '../text-schemas';
import { ROOT, type Run } from './state';

export const POLL_QUESTIONS = [
  'Did the goal match what you meant?',
  'Did the plan earn your trust?',
  'Does the result meet the criteria?',
];

const item = z.object({ id: z.string(), nodeId: z.string(), message: z.string() });

/** What an escalation is about. */
const subjectSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('baseline'), command: z.string(), stepId: z.string() }),
  z.object({
    type: z.literal('question'),
    paths: z.array(z.string()).describe('Those that the executor asks to change as well.'),
    unmet: z.array(z.string()).describe('Why code did not answer for you.'),
  }),
  z.object({ type: z.literal('board'), finding: z.string() }),
]);
type Subject = z.infer<typeof subjectSchema>;

export const attentionSchema = z.discriminatedUnion('kind', [
  item.extend({ kind: z.literal('question'), form: formSchema, number: z.int(), of: z.int() }),
  item.extend({
    kind: z.literal('escalation'),
    form: formSchema,
    about: subjectSchema,
  }),
  item.extend({ kind: z.literal('goal'), goal: goalSchema }),
  item.extend({ kind: z.literal('poll'), questions: z.array(z.string()) }),
  item.extend({ kind: z.enum(['plan', 'approval', 'stuck', 'budget']) }),
]);
export type Attention = z.infer<typeof attentionSchema>;

export type Escalation<Type extends Subject['type'] = Subject['type']> = Attention & {
  kind: 'escalation';
  about: { type: Type };
};

/** Nobody has to answer a poll. */
export function needsAnswer({ kind }: Pick<Attention, 'kind'>): boolean {
  return kind !== 'poll';
}

/** Skipping the root, or its seams, leaves nothing to deliver: it only fails the run. */
export function isWorthSkipping({ nodeId }: Attention): boolean {
  return publicId(nodeId) !== ROOT;
}

export function isAbout<Type extends Subject['type']>(
  item: Attention,
  type: Type,
): item is Escalation<Type> {
  return item.kind === 'escalation' && item.about.type === type;
}

/** Whether a person has yet to say what becomes of a failure on the base. */
export function isBaselineRaised({ attention }: Run): boolean {
  return [...attention.values()].some((item) => isAbout(item, 'baseline'));
}

const note = z.string().trim().max(20_000).optional().describe('It goes to the agent.');
const approval = z.strictObject({ approved: z.boolean(), note });

/** By the kind of item. A budget item is answered by a new budget. */
export const ANSWERS = {
  question: z.strictObject({ answer: z.union([verbatim(20_000), z.boolean()]) }),
  escalation: z.strictObject({ answer: verbatim(2000) }),
  goal: approval.extend({
    prompt: verbatim(100_000).optional().describe('Your own wording of the goal.'),
  }),
  plan: approval,
  approval,
  stuck: z.strictObject({ action: z.enum(['retry', 'skip', 'cancel']), note }),
  poll: z.strictObject({ ratings: z.array(z.int().min(1).max(5)).length(POLL_QUESTIONS.length) }),
};
export type AnswerTo<Kind extends keyof typeof ANSWERS> = z.infer<(typeof ANSWERS)[Kind]>;
export type Answer = AnswerTo<keyof typeof ANSWERS>;

/** Every field of every answer. Which of them apply is known only once the item is found. */
export const anyAnswerSchema = z
  .strictObject({
    ...ANSWERS.question.shape,
    ...ANSWERS.goal.shape,
    ...ANSWERS.stuck.shape,
    ...ANSWERS.poll.shape,
  })
  .partial();
export type AnyAnswer = z.infer<typeof anyAnswerSchema>;
