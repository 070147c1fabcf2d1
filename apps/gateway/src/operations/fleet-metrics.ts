import { capacityOf, isSameQueue, PLAIN } from '@echelon/domain';
import { Settings } from '@echelon/settings';
import { Backlog, Workers } from '@echelon/store';
import { addMetrics } from '@echelon/worker';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Gauge, Registry } from 'prom-client';

/** Gauges of the whole fleet, the same on every gateway. An idle queue reads 0, and is never absent. */
@Injectable()
export class FleetMetrics implements OnModuleInit {
  constructor(
    private readonly backlog: Backlog,
    private readonly workers: Workers,
    private readonly settings: Settings,
  ) {}

  onModuleInit(): void {
    addMetrics(() => this.read());
  }

  private async read(): Promise<Registry> {
    const [backlogs, runs, fleet] = await Promise.all([
      this.backlog.queues(),
      this.backlog.unfinishedRuns(),
      this.workers.fleet(),
    ]);
    const registry = new Registry();
    const gauge = (name: string, help: string, ...labelNames: string[]): Gauge =>
      new Gauge({ name, help, labelNames, registers: [registry] });
    const ofQueue = (name: string, help: string): Gauge =>
      gauge(`echelon_queue_${name}`, help, 'service', 'tier');

    const depth = ofQueue('depth', 'Steps that wait for a worker.');
    const delayed = ofQueue('delayed', 'Steps that are put off until later.');
    const wait = ofQueue('wait_seconds', 'The longest wait among the steps that wait now.');
    const busy = ofQueue('busy', 'Steps that a worker holds.');
    const slots = ofQueue('slots', 'Steps that the attested workers can hold at once.');
    for (const queue of capacityOf(fleet, this.settings.config.ladder.tiers)) {
      const labels = { service: queue.service, tier: queue.tier ?? PLAIN };
      const backlog = backlogs.find((each) => isSameQueue(each, queue));
      depth.set(labels, backlog?.waiting ?? 0);
      delayed.set(labels, backlog?.delayed ?? 0);
      wait.set(labels, backlog?.longestWaitSeconds ?? 0);
      busy.set(labels, queue.busy);
      slots.set(labels, queue.slots);
    }
    const unfinished = gauge('echelon_runs', 'Runs that have not ended.', 'status');
    for (const { status, count } of runs) unfinished.set({ status }, count);
    return registry;
  }
}
