import { mayChange, messageFor, type Outcome, type Report, reportSchema } from '@echelon/domain';
import { Steps } from '@echelon/store';
import { goalSections, RepositoryNotes, type StepContext } from '@echelon/worker';
import { Injectable } from '@nestjs/common';
import { execFollowUp } from './exec.prompt';

/** The role behind `exec` and `seams`: an agent changes files, and code makes the commit. */
@Injectable()
export class Builder {
  constructor(
    private readonly notes: RepositoryNotes,
    private readonly steps: Steps,
  ) {}

  async build(
    step: StepContext<'exec' | 'seams'>,
    prompt: string,
    brief: string,
  ): Promise<Outcome> {
    const { task } = step;
    const { assignment, feedback } = task;
    const open = step.workspace(task.start, task.draft);
    // Checked out while the model writes its first reply. A failure shows where it is awaited.
    open().catch(() => undefined);

    const log = feedback?.stepId ? await this.steps.log(feedback.stepId) : null;
    const asked = await step.ask({
      system: [await this.notes.of(task.base), prompt, goalSections(task)],
      brief,
      followUp: execFollowUp(task, log),
      workspace: { open, writable: true, boundary: assignment },
      answer: { schema: reportSchema },
      maxTurns: 150,
    });
    if (asked.type !== 'answered' && (asked.type !== 'failed' || asked.byProvider)) return asked;

    // Unfinished work is kept too, for the next attempt to carry on from.
    const finished = asked.type === 'answered';
    const report: Report = finished
      ? asked.answer
      : { status: 'blocked', summary: asked.reason, notes: '' };
    const workspace = await open();
    const { id, paths, dropped } = await workspace.capture({
      message: messageFor(assignment, report.summary),
      keep: mayChange(assignment),
    });
    const change = paths.length > 0 ? id : null;
    return { type: 'executed', report, finished, change, outside: dropped };
  }
}
