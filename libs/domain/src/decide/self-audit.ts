// Every automatic answer and every recommendation is recorded as a call, and graded later.
import { answerTo } from '../goal/refinement';
import { type Attention, isAbout } from '../run/attention';
import type { Refusal } from '../run/input';
import type { Call, Grade, GradeRequest } from '../self-audit/call';
import { hindsightOn } from '../self-audit/hindsight';
import type { Decision } from './decision';

type Made = Pick<Call, 'kind' | 'stake' | 'nodeId' | 'question' | 'said' | 'reason'> &
  Partial<Call>;

/** Gives the call's id. Unless told otherwise, work goes ahead on it. */
export function record(decision: Decision, made: Made): string {
  const { nextSeq: seq, at } = decision;
  const call: Call = {
    ...{ id: `${made.kind}-${seq}`, seq, at, paths: [] },
    ...{ isFollowed: true, hindsight: null, byPerson: null },
    ...made,
  };
  decision.emit({ type: 'call.recorded', call });
  return call.id;
}

export function grade(decision: Decision, callId: string, given: Grade, reason: string): void {
  decision.emit({ type: 'call.graded', callId, by: 'hindsight', grade: given, reason });
}

export function takeGrade(
  decision: Decision,
  callId: string,
  { grade: given, note = '' }: GradeRequest,
): Refusal | undefined {
  if (!decision.run.calls.has(callId)) return noSuchCall(callId);
  decision.emit({ type: 'call.graded', callId, by: 'person', grade: given, reason: note });
  return undefined;
}

export function noSuchCall(callId: string): Refusal {
  return {
    refused: 'not-found',
    message: `The run has no call "${callId}". Its \`calls\` lists them.`,
  };
}

/** A person has answered an item that came with a recommendation. */
export function compareAnswer(decision: Decision, item: Attention, answer: string | boolean): void {
  const call = decision.run.calls.get(item.id);
  if (!call || !('form' in item)) return;
  const given = answerTo(item.form, answer);
  if (!given.isRecommended) {
    grade(decision, call.id, 'contradicted', `A person answered otherwise: ${given.answer}`);
    return;
  }
  decision.emit({ type: 'call.followed', callId: call.id });
  if (call.stake === 'none') grade(decision, call.id, 'validated', 'A person took it.');
}

/** Looks back over a decision's events: for new recommendations, and for what became of old calls. */
export function auditCalls(decision: Decision): void {
  for (const event of [...decision.events]) {
    for (const call of decision.run.calls.values()) {
      const found = call.seq < event.seq && hindsightOn(call, event);
      if (found) grade(decision, call.id, found.grade, found.reason);
    }
    if (event.type !== 'attention.raised' || !('form' in event.attention)) continue;
    const item = event.attention;
    const { id, nodeId, message: question, form } = item;
    record(decision, {
      ...{ id, kind: 'recommendation', nodeId, question, isFollowed: false },
      ...(isAbout(item, 'question')
        ? { stake: 'node', paths: item.about.paths }
        : { stake: isAbout(item, 'board') ? 'none' : 'goal' }),
      said: form.recommended,
      reason: form.reason,
    });
  }
}
