import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  COLD,
  type Defect,
  defectsOn,
  mayBeBettered,
  messagesOf,
  type QueueKey,
  RENEWAL_MS,
  type Service,
  type Task,
  warmedBy,
  type Warmth,
} from '@echelon/domain';
import { Settings } from '@echelon/settings';
import { Database, outlastOutage, Workers } from '@echelon/store';
import { Sandbox } from '@echelon/workspace';
import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import {
  checkDisk,
  checkGit,
  checkModels,
  checkSandbox,
  checkSchema,
  listToolchains,
} from './checks';
import { log } from './log';
import { repeat } from './repeat';

/** How long a good result of the dearer checks is relied on. A bad one is tried at each renewal. */
const TRUSTED_MS = 60_000;
/** A start waits no longer for the API. The process then attests, and takes steps, once it knows. */
const START_MS = 300;

interface Findings {
  defects: Defect[];
  toolchains: string[];
}

/** Attests what this process can do, and keeps that current. A claim is held to it. */
@Injectable()
export class Fitness implements OnModuleInit, OnModuleDestroy {
  warmth: Warmth = COLD;
  private readonly suffix = randomUUID().slice(0, 8);
  private readonly changes = new EventEmitter().setMaxListeners(0);
  private readonly leaving = new AbortController();
  /** As last attested. Null before the first time, and once withdrawn. */
  private defects: Defect[] | null = null;
  private dearer?: { findings: Promise<Findings>; at: number };
  private renewal?: Promise<void>;
  private stop?: () => Promise<void>;

  constructor(
    private readonly settings: Settings,
    private readonly sandbox: Sandbox,
    private readonly database: Database,
    private readonly workers: Workers,
  ) {}

  idOf(service: Service): string {
    return `${service}-${this.suffix}`;
  }

  isFitFor(queue: QueueKey): boolean {
    return this.defects !== null && defectsOn(queue, this.defects).length === 0;
  }

  /** Each names its cause and its fix. */
  problems(): string[] {
    return messagesOf(this.defects ?? []);
  }

  /** The names of the checks that keep it from some or all steps. */
  failing(): string[] {
    return [...new Set(this.defects?.map(({ check }) => check) ?? ['starting'])];
  }

  /** Calls `listener` each time that `isFitFor` may have changed. */
  watch(listener: () => void): void {
    this.changes.on('change', listener);
  }

  /** A call has met trouble that the checks may be able to name, so the next renewal repeats them. */
  doubt(): void {
    this.dearer = undefined;
  }

  renew(): Promise<void> {
    return (this.renewal ??= this.attest().finally(() => (this.renewal = undefined)));
  }

  /** The others need not know at once, so no step waits for this to be stored. */
  warmTo(task: Task): void {
    const isNews = mayBeBettered(this.warmth, task);
    this.warmth = warmedBy(this.warmth, task);
    if (!isNews) return;
    this.workers
      .warm(this.ids(), this.warmth)
      .catch((err: unknown) => log.warn({ err }, 'Could not store what this worker is warm on.'));
  }

  async onModuleInit(): Promise<void> {
    const isSlow = Promise.race([
      this.checkDearer().then(() => false),
      sleep(START_MS, this.asksApi, { ref: false }),
    ]);
    const first = outlastOutage(() => this.renew());
    // The sandbox's test is never cut short: its verdict belongs in the start-up's warnings.
    await Promise.all([this.checkSandbox(), Promise.race([first, isSlow])]);
    if (await isSlow) first.catch((err: unknown) => log.warn({ err }, 'Could not attest.'));
    else await first;
    this.stop = repeat('attest', RENEWAL_MS, () => this.renew());
  }

  async onModuleDestroy(): Promise<void> {
    this.leaving.abort();
    this.take(null);
    await Promise.allSettled([this.stop?.(), this.renewal]);
    // Without the database they expire, and a failure here would cut the drain short.
    await this.workers.withdraw(this.ids()).catch(() => undefined);
  }

  private get hasWorkers(): boolean {
    return this.settings.services.some((service) => service !== 'gateway');
  }

  private get asksApi(): boolean {
    return this.hasWorkers && this.settings.apiKey !== null;
  }

  private ids(): string[] {
    return this.settings.services.map((service) => this.idOf(service));
  }

  private async attest(): Promise<void> {
    const { services, tiers, concurrency: slots, dataDir, config } = this.settings;
    const [{ defects: dearer, toolchains }, ...others] = await Promise.all([
      this.checkDearer(),
      this.checkSandbox(),
      checkDisk(dataDir, config.workers.minFreeDiskMb),
      checkSchema(this.database.sql),
    ]);
    if (dearer.length > 0) this.doubt();
    const defects = [...dearer, ...others.filter((defect) => defect !== null)];

    if (this.leaving.signal.aborted) return;
    await Promise.all(
      services.map((service) =>
        this.workers.attest(
          { id: this.idOf(service), service, tiers, slots, defects, toolchains },
          this.warmth,
        ),
      ),
    );
    if (!this.leaving.signal.aborted) this.take(defects);
  }

  private checkSandbox(): Promise<Defect | null> {
    return this.hasWorkers ? checkSandbox(this.sandbox) : Promise.resolve(null);
  }

  private checkDearer(): Promise<Findings> {
    if (!this.dearer || Date.now() - this.dearer.at > TRUSTED_MS) {
      const findings = Promise.all([
        checkGit(),
        this.hasWorkers ? checkModels(this.settings, this.leaving.signal) : [],
        listToolchains(),
      ]).then(([git, models, toolchains]) => ({
        defects: git ? [git, ...models] : models,
        toolchains,
      }));
      this.dearer = { findings, at: Date.now() };
    }
    return this.dearer.findings;
  }

  private take(defects: Defect[] | null): void {
    const [before, after] = [this.defects, defects].map((list) =>
      list?.map(({ check, tier }) => [check, tier]),
    );
    this.defects = defects;
    this.changes.emit('change');
    // What is found while the process starts is among its warnings.
    if (!this.stop || !after || String(before ?? []) === String(after)) return;
    if (after.length === 0) log.info('This worker is fit again, and takes steps.');
    else log.warn({ problems: this.problems() }, 'This worker is unfit for some or all steps.');
  }
}
