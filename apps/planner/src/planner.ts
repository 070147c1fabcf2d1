import { draftedChildren, type Task } from '@echelon/domain';
import { Steps } from '@echelon/store';
import {
  type Asked,
  goalSections,
  joined,
  RepositoryNotes,
  type Role,
  type StepContext,
} from '@echelon/worker';
import { Injectable } from '@nestjs/common';
import { PLAN_PROMPT, planningSections } from './plan.prompt';
import { presentPlanSections } from './replan.prompt';

/** The role behind `plan` and `replan`. They differ only in what they are asked for. */
@Injectable()
export class Planner {
  constructor(
    private readonly notes: RepositoryNotes,
    private readonly steps: Steps,
  ) {}

  async ask<Answer>(
    step: StepContext<'plan' | 'replan'>,
    order: string,
    answer: Role<Answer>['answer'],
  ): Promise<Asked<Answer>> {
    const { task } = step;
    return step.ask({
      system: [await this.notes.of(task.base), PLAN_PROMPT, goalSections(task)],
      brief: joined(
        planningSections(task),
        presentPlanSections(task, await this.logsOf(task)),
        order,
      ),
      workspace: { open: step.workspace(task.tree), writable: false },
      answer,
      onDraft: this.drafting(step),
      maxTokens: 32_000,
      maxTurns: 40,
    });
  }

  private async logsOf({ doubts }: Task<'plan' | 'replan'>): Promise<string[]> {
    const stepIds = doubts.flatMap(({ stepId }) => stepId ?? []);
    const logs = await Promise.all(stepIds.map((stepId) => this.steps.log(stepId)));
    return logs.filter((text) => text !== null);
  }

  private drafting({ task, lease, log }: StepContext): (partial: unknown) => void {
    let saved = '[]';
    let saving = Promise.resolve();
    return (partial) => {
      const children = draftedChildren(partial);
      if (JSON.stringify(children) === saved) return;
      saved = JSON.stringify(children);
      saving = saving
        .then(() => this.steps.saveDraft(lease, { stepId: task.id, nodeId: task.nodeId, children }))
        .catch((err: unknown) => log.warn({ err }, 'Could not save a draft.'));
    };
  }
}
