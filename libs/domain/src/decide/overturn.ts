import { type Refusal, wrongState } from '../run/input';
import { clip } from '../text';
import { invalidate } from './cascade';
import type { Decision } from './decision';
import { doubtDependents } from './doubts';
import { byPerson, reopenRun } from './edits';
import { choicesFor, refuseChoice, settle } from './questions';
import { grade, noSuchCall } from './self-audit';

/** A person puts their own answer in place of code's. It is an edit of the asker. */
export function overturn(decision: Decision, callId: string, answer: string): Refusal | undefined {
  const { run } = decision;
  const call = run.calls.get(callId);
  if (!call) return noSuchCall(callId);
  const node = run.nodes.get(call.nodeId);
  const standing = node?.settled.find((each) => each.callId === callId && each.by === 'code');
  if (!node || !standing) {
    return wrongState(
      call.kind === 'answer'
        ? 'That answer no longer stands: it was overturned, or its work was thrown away. Edit the node instead.'
        : 'That is a recommendation, not an automatic answer. Grade it, or edit the node.',
    );
  }
  const { question } = standing;
  const choices = choicesFor(run, node, question.paths).filter((choice) => choice !== 'replan');
  const refusal = refuseChoice(question, answer, choices);
  if (refusal) return refusal;

  reopenRun(decision);
  grade(decision, callId, 'contradicted', 'A person overturned it.');
  const ending = byPerson(
    `The engineer overturned an answer that ${node.id} was given. It had asked: ` +
      `${clip(question.text, 500)} Their answer: ${answer}`,
  );
  invalidate(decision, node.id, ending);
  settle(decision, node.id, question, answer, callId);
  if (node.kind === 'leaf') doubtDependents(decision, decision.node(node.id), ending);
  return undefined;
}
