import {
  checkPriority,
  type PriorityChoice,
  priorityChoiceSchema,
  type PriorityList,
  priorityListSchema,
  type RunView,
  runViewSchema,
} from '@echelon/domain';
import { Beats, Priorities } from '@echelon/store';
import { log } from '@echelon/worker';
import { Body, Get, Param, Post, Put } from '@nestjs/common';
import { Actor } from '../access/caller';
import { Coordinator } from '../coordinator/coordinator';
import { RunCache } from '../coordinator/run-cache';
import { Answers, V1 } from '../http/api.decorators';
import { refusalError } from '../http/problems';
import { RunIdPipe } from '../http/run-id.pipe';
import { RunViews } from '../http/run-views';
import { QueueOrder } from './queue-order';

@V1('priorities', '')
export class PrioritiesController {
  constructor(
    private readonly priorities: Priorities,
    private readonly beats: Beats,
    private readonly order: QueueOrder,
    private readonly cache: RunCache,
    private readonly coordinator: Coordinator,
    private readonly views: RunViews,
  ) {}

  @Get('priorities')
  @Answers('List the priorities, highest first', priorityListSchema)
  async list(): Promise<PriorityList> {
    return { priorities: await this.priorities.list() };
  }

  @Put('priorities')
  @Answers('Replace the list; work that is queued moves with it', priorityListSchema)
  async replace(
    @Body({ schema: priorityListSchema }) list: PriorityList,
    @Actor() actor: string,
  ): Promise<PriorityList> {
    await this.priorities.replace(list.priorities);
    log.info({ actor, ids: list.priorities.map(({ id }) => id) }, 'The priorities were replaced.');
    await this.order.reorder();
    for (const { id } of await this.beats.openRuns()) {
      // A command locks its run, and no list ranks one that serves no priority.
      if ((await this.cache.load(id)).options.priority === null) continue;
      await this.coordinator.command(id, { type: 'rerank' }, actor);
    }
    return list;
  }

  @Post('runs/:id/priority')
  @Answers("Change a run's priority; its queued work moves with it", runViewSchema)
  async assign(
    @Param('id', RunIdPipe) id: string,
    @Body({ schema: priorityChoiceSchema }) { priority }: PriorityChoice,
    @Actor() actor: string,
  ): Promise<RunView> {
    const refusal =
      checkPriority(priority, await this.priorities.list()) ??
      (await this.coordinator.command(id, { type: 'prioritise', priority }, actor));
    if (refusal) throw refusalError(refusal);
    await this.order.reorder(id);
    return this.views.of(id);
  }
}
