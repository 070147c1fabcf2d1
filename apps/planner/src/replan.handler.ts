import { checkReplan, type Outcome, replanSchema } from '@echelon/domain';
import type { StepContext, StepHandler } from '@echelon/worker';
import { Injectable } from '@nestjs/common';
import { Planner } from './planner';
import { DECIDE } from './replan.prompt';

@Injectable()
export class ReplanHandler implements StepHandler<'replan'> {
  readonly kind = 'replan';

  constructor(private readonly planner: Planner) {}

  async handle(step: StepContext<'replan'>): Promise<Outcome> {
    const asked = await this.planner.ask(step, DECIDE, {
      schema: replanSchema,
      check: (replan) => checkReplan(replan, step.task.bounds),
    });
    return asked.type === 'answered' ? { type: 'replanned', ...asked.answer } : asked;
  }
}
