// A webhook is written to the outbox in its decision's transaction, and its job is sent afterwards.
// A crash between the two, or in the middle of an attempt, leaves a row that the sweep finds.
import { type Decided, type Nanos, webhookFor, webhookIdOf, webhookRetryMs } from '@echelon/domain';
import { type Endpoint, isLoopback, localUrl, Settings } from '@echelon/settings';
import { type DueDelivery, Outbox, type Sql } from '@echelon/store';
import { log, Queues, repeat } from '@echelon/worker';
import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { post } from './post';

const SWEEP_MS = 2000;
const IN_A_SWEEP = 100;
/** What a lease has beyond the endpoint's timeout, for storing how the attempt went. */
const LEASE_MARGIN_MS = 3000;

@Injectable()
export class Webhooks implements OnModuleInit, OnModuleDestroy {
  /** Where people reach this gateway. Null if that is unknown, or will not last. */
  readonly origin: string | null;
  private stop?: () => Promise<void>;

  constructor(
    private readonly settings: Settings,
    private readonly outbox: Outbox,
    private readonly queues: Queues,
  ) {
    const { publicUrl, host, port } = settings;
    this.origin = publicUrl ?? (isLoopback(host) && port !== 0 ? localUrl(host, port) : null);
  }

  onModuleInit(): void {
    const names = this.settings.webhooks.map(({ name }) => name);
    if (names.length === 0) return;
    this.stop = repeat('resend webhooks', SWEEP_MS, async () =>
      this.queues.enqueueWebhooks(await this.outbox.overdue(names, IN_A_SWEEP)),
    );
  }

  async onModuleDestroy(): Promise<void> {
    await this.stop?.();
  }

  /** Writes what a decision gives rise to, and gives what to enqueue once it has committed. */
  async record(sql: Sql, decided: Decided, spentNanos: Nanos): Promise<DueDelivery[]> {
    const { webhooks } = this.settings;
    const message = webhooks.length > 0 && webhookFor(decided, spentNanos, this.origin);
    if (!message) return [];
    const names = webhooks
      .filter(({ events }) => events.some((type) => type === message.type))
      .map(({ name }) => name);
    const { run } = decided;
    return this.outbox.add(sql, { id: webhookIdOf(run), runId: run.id, message }, names);
  }

  /** Sends all that the endpoint has not taken, now, and gives their number. */
  async retry({ name }: Endpoint): Promise<number> {
    const due = await this.outbox.retry(name);
    this.queues.enqueueWebhooks(due);
    return due.length;
  }

  // A job can arrive twice. The claim settles who sends.
  async attempt(endpoint: Endpoint, number: number): Promise<void> {
    const leaseMs = endpoint.timeoutSeconds * 1000 + LEASE_MARGIN_MS;
    const claimed = await this.outbox.claim(number, leaseMs);
    if (!claimed) return;
    const { id, runId, message, attempts } = claimed;
    const failure = await post(endpoint, id, message);
    if (!failure) return this.outbox.delivered(claimed);

    const waitMs = webhookRetryMs(attempts, failure, { now: Date.now(), random: Math.random() });
    log.warn(
      { run: runId, webhook: endpoint.name, id, attempts, retryInMs: waitMs },
      `${waitMs === null ? 'Gave up on a webhook' : 'A webhook failed'}. ${failure.error}`,
    );
    this.queues.enqueueWebhooks(await this.outbox.missed(claimed, failure.error, waitMs));
  }
}
