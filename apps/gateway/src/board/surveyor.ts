import { createHash } from 'node:crypto';
import {
  type Board,
  boardOf,
  type Priority,
  queueName,
  type Run,
  stallsOf,
  type Survey,
  usageOf,
} from '@echelon/domain';
import { Settings } from '@echelon/settings';
import { Beats, Database, Priorities, Workers } from '@echelon/store';
import { Injectable } from '@nestjs/common';
import { RunCache } from '../coordinator/run-cache';

/** Reads the board. It takes no lock, so whatever is done about it is checked again by `decide`. */
@Injectable()
export class Surveyor {
  constructor(
    private readonly database: Database,
    private readonly beats: Beats,
    private readonly priorities: Priorities,
    private readonly workers: Workers,
    private readonly cache: RunCache,
    private readonly settings: Settings,
  ) {}

  async read(): Promise<{ board: Board; runs: Run[]; priorities: Priority[] }> {
    const { sql } = this.database;
    const runs: Run[] = [];
    for (const { id, seq } of await this.beats.openRuns()) {
      runs.push(await this.cache.load(id, { sql, seq }));
    }
    const priorities = await this.priorities.list();
    const slots = (await this.workers.capacity()).map(
      ({ service, tier, slots }) => [queueName(service, tier), slots] as const,
    );
    return { board: boardOf(runs, priorities, Object.fromEntries(slots)), runs, priorities };
  }

  async survey(): Promise<Survey & { priorities: Priority[] }> {
    const { board, runs, priorities } = await this.read();
    const progress = await this.beats.progress();
    return {
      ...{ board, priorities, usage: usageOf(board, runs, progress) },
      stateHash: createHash('sha256').update(JSON.stringify(board)).digest('hex').slice(0, 16),
      stalled: stallsOf(runs, progress, this.settings.config.beat.stallMinutes, Date.now()),
    };
  }
}
