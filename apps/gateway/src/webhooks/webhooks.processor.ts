import type { Endpoint, Settings } from '@echelon/settings';
import { Consumer, webhookQueue } from '@echelon/worker';
import { Processor } from '@nestjs/bullmq';
import type { Type } from '@nestjs/common';
import type { Job } from 'bullmq';
import { Webhooks } from './webhooks';

const AT_ONCE = 4;

/** Each endpoint has a queue of its own, so that one that hangs holds up no other. */
export function webhookProcessors({ webhooks }: Settings): Type[] {
  return webhooks.map(processorFor);
}

function processorFor(endpoint: Endpoint): Type {
  @Processor(webhookQueue(endpoint.name), { concurrency: AT_ONCE })
  class WebhookProcessor extends Consumer {
    constructor(private readonly webhooks: Webhooks) {
      super();
    }

    process(job: Job<{ number: number }>): Promise<void> {
      return this.webhooks.attempt(endpoint, job.data.number);
    }
  }
  return WebhookProcessor;
}
