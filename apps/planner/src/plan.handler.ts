import { checkPlan, type Outcome, planSchema } from '@echelon/domain';
import type { StepContext, StepHandler } from '@echelon/worker';
import { Injectable } from '@nestjs/common';
import { Planner } from './planner';
import { PLAN_AGAIN } from './replan.prompt';

@Injectable()
export class PlanHandler implements StepHandler<'plan'> {
  readonly kind = 'plan';

  constructor(private readonly planner: Planner) {}

  async handle(step: StepContext<'plan'>): Promise<Outcome> {
    const { present, bounds } = step.task;
    const asked = await this.planner.ask(step, present ? PLAN_AGAIN : 'Plan this task.', {
      schema: planSchema,
      check: (plan) => checkPlan(plan, bounds),
    });
    return asked.type === 'answered' ? { type: 'planned', plan: asked.answer } : asked;
  }
}
