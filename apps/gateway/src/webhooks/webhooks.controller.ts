import { randomUUID } from 'node:crypto';
import {
  type DeliveryTally,
  type WebhookRetry,
  webhookRetrySchema,
  type WebhooksView,
  webhooksViewSchema,
  type WebhookTest,
  webhookTestSchema,
} from '@echelon/domain';
import { type Endpoint, Settings } from '@echelon/settings';
import { Outbox } from '@echelon/store';
import { Get, Param, Post } from '@nestjs/common';
import { Answers, V1 } from '../http/api.decorators';
import { ProblemError } from '../http/problems';
import { post } from './post';
import { Webhooks } from './webhooks';

const NONE: DeliveryTally = { delivered: 0, pending: 0, failed: 0, nextAttemptAt: null };

@V1('operations', 'webhooks')
export class WebhooksController {
  constructor(
    private readonly settings: Settings,
    private readonly outbox: Outbox,
    private readonly webhooks: Webhooks,
  ) {}

  @Get()
  @Answers('List the endpoints, and what they have not taken', webhooksViewSchema)
  async list(): Promise<WebhooksView> {
    const { webhooks } = this.settings;
    if (webhooks.length === 0) return { endpoints: [], undelivered: [] };
    // In this order, so that none is listed which the tallies count as delivered.
    const tallies = await this.outbox.tallies();
    const undelivered = await this.outbox.undelivered(webhooks.map(({ name }) => name));
    const endpoints = webhooks.map(({ name, format, events }) => ({
      ...{ name, format, events },
      ...(tallies.get(name) ?? NONE),
    }));
    return { endpoints, undelivered };
  }

  @Post(':name/test')
  @Answers('Send a test message, once, and say how it went', webhookTestSchema)
  async test(@Param('name') name: string): Promise<WebhookTest> {
    const failure = await post(this.endpoint(name), `msg_test_${randomUUID()}`, {
      type: 'webhook.test',
      timestamp: new Date().toISOString(),
      data: { url: this.webhooks.origin },
    });
    return { delivered: failure === null, error: failure?.error ?? null };
  }

  @Post(':name/retry')
  @Answers('Send all that an endpoint has not taken, now', webhookRetrySchema)
  async retry(@Param('name') name: string): Promise<WebhookRetry> {
    return { retried: await this.webhooks.retry(this.endpoint(name)) };
  }

  private endpoint(name: string): Endpoint {
    const { webhooks } = this.settings;
    const endpoint = webhooks.find((each) => each.name === name);
    if (endpoint) return endpoint;
    const fix =
      webhooks.length > 0
        ? `Choose from ${webhooks.map((each) => each.name).join(', ')}.`
        : 'Add it under "webhooks" in the config file, and restart the gateway.';
    throw new ProblemError(404, `There is no webhook "${name}". ${fix}`);
  }
}
