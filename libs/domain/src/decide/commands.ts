import { type Command, type Refusal, wrongState } from '../run/input';
import { isLimit, type Run } from '../run/state';
import { takeAnswer } from './attention';
import { obeyBoard } from './board';
import { changeBudget, resume } from './budget';
import type { Decision } from './decision';
import { takeEdit } from './edits';
import { overturn } from './overturn';
import { askForPullRequest } from './pull-request';
import { takeGrade } from './self-audit';
import { strand } from './stranding';

/** Carries out a person's command. Asking for what is already so changes nothing, and succeeds. */
export function obey(decision: Decision, command: Command): Refusal | undefined {
  const { end, pause, previewsSkipped } = decision.run;
  if (end?.status === 'cancelled' && command.type === 'cancel') return undefined;
  if (end && !outlastsRun(decision.run, command)) {
    return wrongState(
      end.status === 'cancelled'
        ? 'The run has ended: it was cancelled. Start a new one.'
        : `The run has ended: it ${end.status}. Start a new one, or edit a node to reopen it.`,
    );
  }

  switch (command.type) {
    case 'pause':
      decision.pauseForPerson();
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
    case 'prioritise':
    case 'rerank':
    case 'lift-holds':
    case 'board':
      return obeyBoard(decision, command);
    case 'strand':
      return strand(decision, command.wait);
    case 'budget':
      return changeBudget(decision, command);
    case 'answer':
      return takeAnswer(decision, command.attentionId, command.answer);
    case 'overturn':
      return overturn(decision, command.callId, command.answer);
    case 'grade':
      return takeGrade(decision, command.callId, command.request);
    case 'pull-request':
      return askForPullRequest(decision, command.target);
    case 'export': {
      const { partial } = command;
      const { commit, branch } = decision.run.partial ?? {};
      if (commit !== partial.commit || branch !== partial.branch)
        decision.emit({ type: 'run.exported', partial });
      return undefined;
    }
    case 'edit':
      return takeEdit(decision, command.edit);
  }
}

function outlastsRun({ end, attention }: Run, command: Command): boolean {
  if (command.type === 'answer') return attention.has(command.attentionId);
  if (['grade', 'export', 'pull-request'].includes(command.type)) return true;
  return (command.type === 'edit' || command.type === 'overturn') && end?.status !== 'cancelled';
}
