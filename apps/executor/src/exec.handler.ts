import { boundaryOf, type Outcome, type Report, reportSchema } from '@echelon/domain';
import { Steps } from '@echelon/store';
import {
  goalSections,
  joined,
  RepositoryNotes,
  type StepContext,
  type StepHandler,
} from '@echelon/worker';
import { Injectable } from '@nestjs/common';
import { EXEC_PROMPT, execBrief, execFollowUp } from './exec.prompt';

@Injectable()
export class ExecHandler implements StepHandler<'exec'> {
  readonly kind = 'exec';

  constructor(
    private readonly notes: RepositoryNotes,
    private readonly steps: Steps,
  ) {}

  async handle(step: StepContext<'exec'>): Promise<Outcome> {
    const { task } = step;
    const { assignment, feedback } = task;
    const open = step.workspace(task.start, task.draft);
    // Checked out while the model writes its first reply. A failure shows where it is awaited.
    open().catch(() => undefined);

    const log = feedback?.stepId ? await this.steps.log(feedback.stepId) : null;
    const asked = await step.ask({
      system: [await this.notes.of(task.base), EXEC_PROMPT, goalSections(task)],
      brief: execBrief(task),
      followUp: execFollowUp(task, log),
      workspace: { open, writable: true },
      answer: { schema: reportSchema },
      maxTurns: 150,
    });
    if (asked.type !== 'answered' && (asked.type !== 'failed' || asked.byProvider)) return asked;

    // Unfinished work is kept too, for the next attempt to carry on from.
    const finished = asked.type === 'answered';
    const report: Report = finished
      ? asked.answer
      : { status: 'blocked', summary: asked.reason, notes: '' };
    const subject = assignment.kind === 'leaf' ? assignment.title : `Repair: ${assignment.title}`;
    const isOwned = boundaryOf(assignment.owns);
    const isBarred = boundaryOf(task.barred);
    const workspace = await open();
    const { id, paths, dropped } = await workspace.capture({
      message: joined(subject.replace(/\s+/g, ' '), report.summary),
      keep: (path) => isOwned(path) && !isBarred(path),
    });
    return {
      type: 'executed',
      report,
      finished,
      change: paths.length > 0 ? id : null,
      outside: dropped,
    };
  }
}
