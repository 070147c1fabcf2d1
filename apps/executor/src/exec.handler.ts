import type { Outcome } from '@echelon/domain';
import type { StepContext, StepHandler } from '@echelon/worker';
import { Injectable } from '@nestjs/common';
import { Builder } from './builder';
import { EXEC_PROMPT, execBrief } from './exec.prompt';

@Injectable()
export class ExecHandler implements StepHandler<'exec'> {
  readonly kind = 'exec';

  constructor(private readonly builder: Builder) {}

  handle(step: StepContext<'exec'>): Promise<Outcome> {
    return this.builder.build(step, EXEC_PROMPT, execBrief(step.task));
  }
}
