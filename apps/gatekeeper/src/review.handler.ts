import { type Outcome, reviewSchema } from '@echelon/domain';
import { goalSections, RepositoryNotes, type StepContext, type StepHandler } from '@echelon/worker';
import { Workspaces } from '@echelon/workspace';
import { Injectable } from '@nestjs/common';
import { REVIEW_PROMPT, reviewBrief } from './review.prompt';

const MAX_DIFF_BYTES = 100_000;

@Injectable()
export class ReviewHandler implements StepHandler<'review'> {
  readonly kind = 'review';

  constructor(
    private readonly notes: RepositoryNotes,
    private readonly workspaces: Workspaces,
  ) {}

  async handle(step: StepContext<'review'>): Promise<Outcome> {
    const { task } = step;
    const range = await this.workspaces.diff(task.start, task.head, MAX_DIFF_BYTES);
    const asked = await step.ask({
      system: [await this.notes.of(task.base), REVIEW_PROMPT, goalSections(task)],
      brief: reviewBrief(task, range),
      workspace: { open: step.workspace(task.head), writable: false },
      answer: { schema: reviewSchema },
      maxTurns: 40,
    });
    return asked.type === 'answered'
      ? { type: 'reviewed', commit: range.to, review: asked.answer }
      : asked;
  }
}
