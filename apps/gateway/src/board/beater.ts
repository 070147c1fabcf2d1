import { type Act, type Beat, beatOn, endings } from '@echelon/domain';
import { Settings } from '@echelon/settings';
import { Beats } from '@echelon/store';
import { log, repeat } from '@echelon/worker';
import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { Mutex } from 'async-mutex';
import { Coordinator } from '../coordinator/coordinator';
import { Surveyor } from './surveyor';

const WATCH_MS = 1000;
const CLOCK_MS = 5000;

/** Takes the beat when it is due. In between, it ends the holds and items whose reason has gone. */
@Injectable()
export class Beater implements OnModuleInit, OnModuleDestroy {
  private stops: (() => Promise<void>)[] = [];
  /** Waiting here, and not on the lock, keeps connections free for the beat that has it. */
  private readonly turns = new Mutex();

  constructor(
    private readonly beats: Beats,
    private readonly surveyor: Surveyor,
    private readonly coordinator: Coordinator,
    private readonly settings: Settings,
  ) {}

  onModuleInit(): void {
    const everyMs = this.settings.config.beat.everyMinutes * 60_000;
    // At once if it is overdue, so that it does not fall a moment into the first run.
    this.take(everyMs).catch((err: unknown) => log.warn({ err }, 'Could not take the beat.'));
    this.stops = [
      repeat('take the beat', Math.min(everyMs, CLOCK_MS), async () => {
        if (await this.beats.isDue(everyMs)) await this.take(everyMs);
      }),
      repeat('watch the board', WATCH_MS, () => this.watch()),
    ];
  }

  async onModuleDestroy(): Promise<void> {
    await Promise.all([this.turns.waitForUnlock(), ...this.stops.map((stop) => stop())]);
  }

  /** Null if some gateway has taken one within `everyMs`. */
  take(everyMs: number): Promise<Beat | null> {
    return this.turns.runExclusive(() =>
      this.beats.take(everyMs, async (last) => {
        const report = beatOn(await this.surveyor.survey(), last);
        await this.carryOut(report.acts);
        const { line, findings, acts, stalled } = report;
        const isNews = acts.length + stalled.length > 0 || (report.changed && findings.length > 0);
        if (isNews) log.info({ stateHash: report.stateHash }, line);
        return report;
      }),
    );
  }

  private async watch(): Promise<void> {
    if (!(await this.beats.isAnyRunWatched())) return;
    await this.carryOut(endings((await this.surveyor.read()).board));
  }

  // A run that has ended meanwhile refuses, which is as it should be.
  private async carryOut(all: Act[]): Promise<void> {
    for (const [runId, acts] of Map.groupBy(all, (act) => act.runId)) {
      await this.coordinator.command(runId, { type: 'board', acts }, undefined);
    }
  }
}
