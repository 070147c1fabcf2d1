import {
  type Diff,
  mayChange,
  messageFor,
  opinionSchema,
  type Outcome,
  type Review,
  reviewSchema,
  STUB_MARKER,
} from '@echelon/domain';
import { goalSections, RepositoryNotes, type StepContext, type StepHandler } from '@echelon/worker';
import { type Workspace, Workspaces } from '@echelon/workspace';
import { Injectable } from '@nestjs/common';
import { OPINION_PROMPT, opinionBrief, REVIEW_PROMPT, reviewBrief } from './review.prompt';

const MAX_DIFF_BYTES = 100_000;

@Injectable()
export class ReviewHandler implements StepHandler<'review'> {
  readonly kind = 'review';

  constructor(
    private readonly notes: RepositoryNotes,
    private readonly workspaces: Workspaces,
  ) {}

  async handle(step: StepContext<'review'>): Promise<Outcome> {
    const { start, head, concern } = step.task;
    const range = await this.workspaces.diff(start, head, MAX_DIFF_BYTES);
    return concern === null ? this.review(step, range) : this.giveOpinion(step, range, concern);
  }

  private async review(step: StepContext<'review'>, range: Diff): Promise<Outcome> {
    const { task } = step;
    const { assignment, beforeOwn, head } = task;
    // A chunk's children have had their own audits, and their waivers stand.
    const [findings, stubs] = await Promise.all([
      this.workspaces.audit(beforeOwn, head),
      task.isSeamed ? this.workspaces.grep(head, [STUB_MARKER], assignment.owns) : [],
    ]);
    const open = step.workspace(head);
    const asked = await step.ask({
      system: [await this.notes.of(task.base), REVIEW_PROMPT, goalSections(task)],
      brief: reviewBrief(task, range, findings, stubs),
      workspace: { open, writable: true, boundary: assignment },
      answer: { schema: reviewSchema },
      maxTurns: 40,
    });
    if (asked.type !== 'answered') return asked;

    const review = asked.answer;
    const fixed = review.verdict === 'trivial' && (await this.withFix(step, await open(), review));
    return fixed || { type: 'reviewed', commit: range.to, review, findings, fix: null };
  }

  /** Folds what the reviewer changed into the node's one commit. Null if it changed nothing. */
  private async withFix(
    step: StepContext<'review'>,
    edited: Workspace,
    review: Review,
  ): Promise<Outcome | null> {
    const { assignment, beforeOwn, head, onto, report } = step.task;
    const fix = await edited.capture({ message: 'Fix', keep: mayChange(assignment) });
    if (fix.paths.length + fix.dropped.length === 0) return null;

    const folding = await step.workspace(beforeOwn)();
    await folding.restore(...head.changes.slice(beforeOwn.changes.length), fix.id);
    const { id, paths } = await folding.capture({
      message: messageFor(assignment, report?.summary ?? review.feedback),
    });
    const change = paths.length > 0 ? id : null;
    const fixed = {
      ...beforeOwn,
      changes: [...beforeOwn.changes, ...(change ? [change] : [])],
      onto,
    };
    return {
      type: 'reviewed',
      commit: await this.workspaces.commitOf(fixed),
      review,
      findings: await this.workspaces.audit(beforeOwn, fixed),
      fix: { change, outside: fix.dropped },
    };
  }

  private async giveOpinion(
    step: StepContext<'review'>,
    range: Diff,
    concern: string,
  ): Promise<Outcome> {
    const { task } = step;
    const asked = await step.ask({
      system: [await this.notes.of(task.base), OPINION_PROMPT],
      brief: opinionBrief(task, range, concern),
      workspace: { open: step.workspace(task.head), writable: false },
      answer: { schema: opinionSchema },
      maxTurns: 30,
    });
    if (asked.type !== 'answered') return asked;
    const review = reviewSchema.parse(asked.answer);
    return { type: 'reviewed', commit: range.to, review, findings: [], fix: null };
  }
}
