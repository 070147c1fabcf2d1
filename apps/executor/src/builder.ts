import { mayChange, messageFor, type Outcome, type ReportOrQuestion } from '@echelon/domain';
import { Steps } from '@echelon/store';
import {
  goalSections,
  RepositoryNotes,
  type Role,
  type RoleWorkspace,
  type StepContext,
} from '@echelon/worker';
import { Injectable } from '@nestjs/common';
import { execFollowUp } from './exec.prompt';

export interface Trade extends Pick<
  Role<ReportOrQuestion>,
  'brief' | 'followUp' | 'topic' | 'answer'
> {
  prompt: string;
  /** Beside the workspace's own. */
  toolsOn?: (open: RoleWorkspace['open']) => Role<unknown>['tools'];
}

/** The role behind `exec` and `seams`: an agent changes files, and code makes the commit. */
@Injectable()
export class Builder {
  constructor(
    private readonly notes: RepositoryNotes,
    private readonly steps: Steps,
  ) {}

  async build(
    step: StepContext<'exec' | 'seams'>,
    { prompt, toolsOn, followUp, ...role }: Trade,
  ): Promise<Outcome> {
    const { task } = step;
    const { assignment, feedback } = task;
    const open = step.workspace(task.start, task.draft);
    // Checked out while the model writes its first reply. A failure shows where it is awaited.
    open().catch(() => undefined);

    const log = feedback?.stepId ? await this.steps.log(feedback.stepId) : null;
    const asked = await step.ask({
      ...role,
      system: [await this.notes.of(task.base), prompt, goalSections(task)],
      followUp: followUp ?? execFollowUp(task, log),
      workspace: { open, writable: true, boundary: assignment },
      tools: toolsOn?.(open),
      maxTurns: 150,
    });
    if (asked.type !== 'answered' && (asked.type !== 'failed' || asked.byProvider)) return asked;

    // Unfinished work is kept too, for the next round to carry on from.
    const finished = asked.type === 'answered';
    const { status, summary, notes, question }: ReportOrQuestion = finished
      ? asked.answer
      : { status: 'blocked', summary: asked.reason, notes: '' };
    const workspace = await open();
    const { id, paths, dropped } = await workspace.capture({
      message: messageFor(assignment, summary),
      keep: mayChange(assignment),
      // Each reply that wrote anything ended in a checkpoint.
      isAtRest: true,
    });
    const change = paths.length > 0 ? id : null;
    if (status === 'asking' && question) return { type: 'asked', question, change };
    const report = { status: status === 'done' ? status : ('blocked' as const), summary, notes };
    return { type: 'executed', report, finished, change, outside: dropped };
  }
}
