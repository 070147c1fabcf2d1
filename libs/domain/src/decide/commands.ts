import type { Command, Refusal } from '../run/input';
import { changeBudget, isLimit, resume } from './budget';
import type { Decision } from './decision';
import { retry, skip } from './stuck';

/** Carries out a person's command. Asking for what is already so changes nothing, and succeeds. */
export function obey(decision: Decision, command: Command): Refusal | undefined {
  const { end, pause, previewsSkipped } = decision.run;
  if (end) {
    if (end.status === 'cancelled' && command.type === 'cancel') return undefined;
    return wrongState(
      `The run has ended: it ${end.status === 'cancelled' ? 'was ' : ''}${end.status}. Start a new one.`,
    );
  }

  switch (command.type) {
    case 'pause':
      if (!pause)
        decision.emit({ type: 'run.paused', cause: 'person', message: 'Paused by a person.' });
      return undefined;
    case 'resume':
      if (isLimit(pause?.cause)) return wrongState(pause.message);
      if (pause) resume(decision);
      return undefined;
    case 'cancel':
      decision.end({ type: 'run.cancelled' });
      return undefined;
    case 'skip-previews':
      if (!previewsSkipped) decision.emit({ type: 'previews.skipped' });
      decision.abortSteps((step) => step.kind === 'preview');
      return undefined;
    case 'budget':
      return changeBudget(decision, command);
    case 'answer':
      return answer(decision, command);
  }
}

function answer(
  decision: Decision,
  { attentionId, answer: { action, note } }: Command & { type: 'answer' },
): Refusal | undefined {
  const item = decision.run.attention.get(attentionId);
  if (!item) {
    const open = [...decision.run.attention.keys()].join(', ') || 'none';
    return wrongState(
      `"${attentionId}" is not open; it may have been answered. Open now: ${open}.`,
    );
  }
  if (item.kind === 'budget') {
    return wrongState(`A budget item takes no answer. ${item.message}`);
  }

  decision.closeAttention(({ id }) => id === item.id);
  if (action === 'retry') retry(decision, item.nodeId, note || null);
  else if (action === 'skip')
    skip(decision, item.nodeId, note ? `Skipped by a person: ${note}` : 'Skipped by a person.');
  else decision.end({ type: 'run.cancelled' });
  return undefined;
}

function wrongState(message: string): Refusal {
  return { refused: 'wrong-state', message };
}
