import { checkAsking, type Outcome, reportOrQuestionSchema } from '@echelon/domain';
import { joined, type StepContext, type StepHandler } from '@echelon/worker';
import { Injectable } from '@nestjs/common';
import { Builder, type Trade } from './builder';
import { EXEC_PROMPT, execBrief, replyFollowUp, STATION_PROMPT } from './exec.prompt';
import { Scouts, ScoutSetback } from './scouts';

@Injectable()
export class ExecHandler implements StepHandler<'exec'> {
  readonly kind = 'exec';

  constructor(
    private readonly builder: Builder,
    private readonly scouts: Scouts,
  ) {}

  async handle(step: StepContext<'exec'>): Promise<Outcome> {
    const { task } = step;
    const { scoutTier } = task;
    const trade: Trade = {
      prompt: EXEC_PROMPT,
      brief: execBrief(task),
      followUp: replyFollowUp(task),
      answer: { schema: reportOrQuestionSchema, check: (given) => checkAsking(given, task.mayAsk) },
    };
    if (scoutTier === null) return this.builder.build(step, trade);

    try {
      return await this.builder.build(step, {
        ...trade,
        prompt: joined(EXEC_PROMPT, STATION_PROMPT),
        topic: task.nodeId,
        toolsOn: (open) => [this.scouts.tool(step, scoutTier, open)],
      });
    } catch (error) {
      if (error instanceof ScoutSetback) return error.setback;
      throw error;
    }
  }
}
