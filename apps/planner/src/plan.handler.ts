import { checkPlan, type Outcome, planSchema } from '@echelon/domain';
import { Settings } from '@echelon/settings';
import { goalSections, RepositoryNotes, type StepContext, type StepHandler } from '@echelon/worker';
import { Injectable } from '@nestjs/common';
import { PLAN_PROMPT, planBrief } from './plan.prompt';

@Injectable()
export class PlanHandler implements StepHandler<'plan'> {
  readonly kind = 'plan';

  constructor(
    private readonly notes: RepositoryNotes,
    private readonly settings: Settings,
  ) {}

  async handle(step: StepContext<'plan'>): Promise<Outcome> {
    const { task } = step;
    const asked = await step.ask({
      system: [await this.notes.of(task.base), PLAN_PROMPT, goalSections(task)],
      brief: planBrief(task, this.settings.config),
      workspace: { open: step.workspace({ base: task.base, changes: [] }), writable: false },
      answer: { schema: planSchema, check: (plan) => checkPlan(plan, task.bounds) },
      maxTokens: 32_000,
      maxTurns: 40,
    });
    return asked.type === 'answered' ? { type: 'planned', plan: asked.answer } : asked;
  }
}
