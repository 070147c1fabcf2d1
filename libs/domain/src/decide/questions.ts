// An executor's question: it is assessed, and then answered by code or put to a person. Its asker is
// parked meanwhile, with no open step, and goes on in the same conversation.
import { overlaps } from '../plan/ownership';
import { basisOf, unmetConditions } from '../question/decide-alone';
import { formFor, type PathChoice, pathChoiceIn } from '../question/form';
import { grantedTo, ownersOf, protectedAmong, rivalsOf } from '../question/paths';
import type { AskedQuestion, Assessment, OpenQuestion } from '../question/schema';
import { type Escalation, isAbout } from '../run/attention';
import { invalid, type Refusal } from '../run/input';
import type { Node } from '../run/node';
import type { Run } from '../run/state';
import { lineageOf } from '../run/tree';
import { listSome, unique } from '../text';
import { invalidate } from './cascade';
import type { Decision } from './decision';
import type { Want } from './opening';
import { record } from './self-audit';
import { failAttempt } from './stuck';

export function pursueQuestion(decision: Decision, node: Node, question: OpenQuestion): Want[] {
  const { run } = decision;
  const { id: nodeId } = node;
  const { text, paths, escalated } = question;
  if (!escalated) return [{ kind: 'decide', nodeId, tier: run.ladder.roles.decide }];

  const items = [...run.attention.values()];
  if (!items.some((item) => item.nodeId === nodeId && isAbout(item, 'question'))) {
    const form = formFor(question, choicesFor(run, node, paths));
    const about = { type: 'question' as const, paths, unmet: escalated.unmet };
    decision.raise({ kind: 'escalation', nodeId, message: text, form, about });
  }
  return [];
}

export function takeAssessment(decision: Decision, node: Node, assessment: Assessment): void {
  const { run, standards } = decision;
  const { id: nodeId, question } = node;
  if (!question) return;

  const { text, options, paths } = question;
  const surroundings = {
    criteriaCount: run.goal?.criteria.length ?? 0,
    owners: unique([
      ...ownersOf(run, node, paths).map(({ id }) => id),
      ...run.skips.filter(({ barred }) => overlaps(paths, barred)).map((skip) => skip.nodeId),
    ]),
    protectedPaths: protectedAmong(run, paths),
  };
  const unmet = unmetConditions(assessment, surroundings, standards);
  if (unmet.length > 0) {
    decision.emit({ type: 'question.escalated', nodeId, assessment, unmet });
    return;
  }

  const { answer, allowsPaths } = assessment;
  const granted = allowsPaths ? paths : [];
  const callId = record(decision, {
    ...{ kind: 'answer', stake: 'node', nodeId, question: text, paths },
    said: answer,
    reason: `${assessment.reason} It rests on ${basisOf(assessment)}.`,
  });
  const settled = { question: { text, options, paths }, answer, granted, callId };
  decision.emit({ type: 'question.settled', nodeId, settled: { ...settled, by: 'code' } });
}

export function answerEscalated(
  decision: Decision,
  { id, nodeId }: Escalation<'question'>,
  answer: string,
): Refusal | undefined {
  const node = decision.node(nodeId);
  const { question } = node;
  if (!question) return undefined;
  const refusal = refuseChoice(question, answer, choicesFor(decision.run, node, question.paths));
  if (refusal) return refusal;

  if (pathChoiceIn(question, answer) !== 'replan')
    return settle(decision, nodeId, question, answer, id);
  const text =
    `It needs to change ${listSome(question.paths, 20)}, and the engineer wants the work divided ` +
    `again so that this can be done. It asked: ${question.text}`;
  failAttempt(decision, nodeId, { cause: 'blocked', text, stepId: null });
  return undefined;
}

/** A new plan can give away a path that was granted, and two changes to it would not merge. */
export function revokeClashingGrants(decision: Decision): void {
  for (const { id } of [...decision.run.nodes.values()].filter(
    ({ settled }) => settled.length > 0,
  )) {
    const node = decision.node(id);
    const paths = grantedTo(node).filter((path) => rivalsOf(decision.run, node, [path]).length > 0);
    if (paths.length === 0) continue;
    const reason = `It was allowed to change ${listSome(paths, 20)}, which a new plan gives to another task.`;
    decision.emit({ type: 'paths.revoked', nodeId: id, paths, reason });
    // To start it again would bring back a skipped chunk around it too.
    const isLeftOut = lineageOf(decision.run, node).some(({ skippedByPerson }) => skippedByPerson);
    if (!isLeftOut) invalidate(decision, id, { by: 'code', reason, forPerson: false });
  }
}

export function settle(
  decision: Decision,
  nodeId: string,
  { text, options, paths }: AskedQuestion,
  answer: string,
  callId: string,
): undefined {
  const question = { text, options, paths };
  const granted = pathChoiceIn(question, answer) === 'allow' ? paths : [];
  const settled = { question, answer, granted, callId, by: 'person' as const };
  decision.emit({ type: 'question.settled', nodeId, settled });
}

export function choicesFor(run: Run, node: Node, paths: string[]): PathChoice[] {
  return [
    ...(rivalsOf(run, node, paths).length === 0 ? ['allow' as const] : []),
    'refuse',
    ...(node.kind === 'leaf' ? ['replan' as const] : []),
  ];
}

export function refuseChoice(
  question: AskedQuestion,
  answer: string,
  open: PathChoice[],
): Refusal | undefined {
  const choice = pathChoiceIn(question, answer);
  if (choice === null || open.includes(choice)) return undefined;
  const why =
    choice === 'allow'
      ? 'Another task changes those paths without seeing this one, so the two would not merge.'
      : `"${choice}" is no answer here.`;
  return invalid('answer', `${why} Answer ${open.map((each) => `"${each}"`).join(' or ')}.`);
}
