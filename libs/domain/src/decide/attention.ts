import type * as z from 'zod';
import { publicId } from '../plan/seams';
import {
  ANSWERS,
  type AnswerTo,
  type AnyAnswer,
  type Attention,
  type Escalation,
  isAbout,
} from '../run/attention';
import { invalid, type Refusal, wrongState } from '../run/input';
import { ROOT } from '../run/state';
import { answerBaseline } from './baseline';
import { answerBoard } from './board';
import { disturb, invalidate } from './cascade';
import type { Decision } from './decision';
import { byPerson } from './edits';
import { answerGoal, answerQuestion, NO_REASON, passOn } from './goal';
import { answerEscalated } from './questions';
import { compareAnswer } from './self-audit';
import { failAttempt, retry, skip } from './stuck';

export function takeAnswer(
  decision: Decision,
  attentionId: string,
  body: AnyAnswer,
): Refusal | undefined {
  const item = decision.run.attention.get(attentionId);
  if (!item) {
    const open = [...decision.run.attention.keys()].join(', ') || 'none';
    return wrongState(
      `"${attentionId}" is not open; it may have been answered. Open now: ${open}.`,
    );
  }

  const take = <Shape extends z.ZodObject>(
    shape: Shape,
    act: (answer: z.infer<Shape>) => Refusal | void,
  ): Refusal | undefined => {
    const parsed = shape.safeParse(body);
    if (!parsed.success) return misshapen(item, shape, parsed.error);
    decision.closeAttention(({ id }) => id === item.id);
    if (body.answer !== undefined) compareAnswer(decision, item, body.answer);
    return act(parsed.data) ?? undefined;
  };

  switch (item.kind) {
    case 'question':
      return take(ANSWERS.question, (answer) => answerQuestion(decision, item, answer));
    case 'escalation':
      return take(ANSWERS.escalation, (answer) => answerEscalation(decision, item, answer));
    case 'goal':
      return take(ANSWERS.goal, (answer) => answerGoal(decision, answer));
    case 'plan':
      return take(ANSWERS.plan, (answer) => answerPlan(decision, answer));
    case 'approval':
      return take(ANSWERS.approval, (answer) => answerApproval(decision, item.nodeId, answer));
    case 'stuck':
      return take(ANSWERS.stuck, (answer) => answerStuck(decision, item.nodeId, answer));
    case 'poll':
      return take(ANSWERS.poll, ({ ratings }) => decision.emit({ type: 'run.rated', ratings }));
    case 'budget':
      return wrongState(`A budget item takes no answer. ${item.message}`);
  }
}

function misshapen(
  { kind }: Attention,
  { shape }: z.ZodObject,
  { issues: [issue] }: z.ZodError,
): Refusal {
  const field = issue?.code === 'unrecognized_keys' ? issue.keys[0] : issue?.path[0];
  const [required, ...optional] = Object.keys(shape);
  const more = optional.length > 0 ? `, and optionally ${optional.join(' and ')}` : '';
  return invalid(String(field ?? 'body'), `A ${kind} item is answered with ${required}${more}.`);
}

function answerEscalation(
  decision: Decision,
  item: Escalation,
  answer: AnswerTo<'escalation'>,
): Refusal | undefined {
  if (isAbout(item, 'question')) return answerEscalated(decision, item, answer.answer);
  if (isAbout(item, 'board')) return answerBoard(decision, item, answer);
  if (isAbout(item, 'baseline')) return answerBaseline(decision, item, answer);
  return undefined;
}

function answerPlan(decision: Decision, { approved, note }: AnswerTo<'plan'>): void {
  if (!approved) {
    const ending = byPerson(`The engineer sent the plan back. ${note || NO_REASON}`, note);
    return invalidate(decision, ROOT, ending);
  }
  passOn(decision, 'plan', note);
  return decision.emit({ type: 'plan.approved', byPerson: true });
}

function answerApproval(
  decision: Decision,
  nodeId: string,
  { approved, note }: AnswerTo<'approval'>,
): void {
  if (approved) {
    const pass = { commit: null, stepId: null, note: note || null };
    return decision.emit({ type: 'gate.passed', nodeId, gate: 'approval', ...pass });
  }
  const text = `The engineer did not approve it. ${note || NO_REASON}`;
  return failAttempt(decision, nodeId, { cause: 'approval', text, stepId: null });
}

function answerStuck(
  decision: Decision,
  nodeId: string,
  { action, note }: AnswerTo<'stuck'>,
): void {
  if (action === 'cancel') return decision.end({ type: 'run.cancelled' });
  if (action === 'retry') return retry(decision, nodeId, note || null);
  // Children cannot do without their seams.
  const skipped = publicId(nodeId);
  // A chunk can get stuck on a doubt after others have built on its work.
  if (decision.node(skipped).kind === 'chunk') disturb(decision, skipped);
  return skip(
    decision,
    skipped,
    note ? `Skipped by a person: ${note}` : 'Skipped by a person.',
    true,
  );
}
