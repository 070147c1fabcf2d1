import {
  type Beat,
  beatListSchema,
  beatSchema,
  type BoardView,
  boardViewSchema,
  lineOf,
  type RunView,
  runViewSchema,
} from '@echelon/domain';
import { Beats, BEATS_KEPT } from '@echelon/store';
import { Get, Param, Post, Query } from '@nestjs/common';
import type { infer as Infer } from 'zod';
import * as z from 'zod';
import { Actor } from '../access/caller';
import { Coordinator } from '../coordinator/coordinator';
import { Answers, V1 } from '../http/api.decorators';
import { refusalError } from '../http/problems';
import { whole } from '../http/query';
import { RunIdPipe } from '../http/run-id.pipe';
import { RunViews } from '../http/run-views';
import { Beater } from './beater';
import { Surveyor } from './surveyor';

const beatsQuery = z.strictObject({ limit: whole.min(1).max(BEATS_KEPT).default(20) });

@V1('priorities', '')
export class BoardController {
  constructor(
    private readonly surveyor: Surveyor,
    private readonly beats: Beats,
    private readonly beater: Beater,
    private readonly coordinator: Coordinator,
    private readonly views: RunViews,
  ) {}

  @Get('board')
  @Answers('Who has the slots now, and the latest beat', boardViewSchema)
  async board(): Promise<BoardView> {
    const { stateHash, usage, stalled, priorities } = await this.surveyor.survey();
    const [beat = null] = await this.beats.recent(1);
    const line = lineOf(usage, [], stalled.length);
    return { stateHash, line, priorities, ...usage, stalled, beat };
  }

  @Get('beats')
  @Answers('List the recent beats, newest first', beatListSchema)
  async list(
    @Query({ schema: beatsQuery }) { limit }: Infer<typeof beatsQuery>,
  ): Promise<{ beats: Beat[] }> {
    return { beats: await this.beats.recent(limit) };
  }

  @Post('beats')
  @Answers('Take a beat now', beatSchema, 201)
  beat(): Promise<Beat | null> {
    return this.beater.take(0);
  }

  @Post('runs/:id/lift-holds')
  @Answers('Let its held leaves start, and never hold it behind those runs again', runViewSchema)
  async lift(@Param('id', RunIdPipe) id: string, @Actor() actor: string): Promise<RunView> {
    const refusal = await this.coordinator.command(id, { type: 'lift-holds' }, actor);
    if (refusal) throw refusalError(refusal);
    return this.views.of(id);
  }
}
