import type { WebhookRetry, WebhooksView, WebhookTest } from '@echelon/domain';
import type { Transport } from './transport';

export class WebhooksClient {
  constructor(private readonly api: Transport) {}

  /** The endpoints, and the latest messages that they have not taken. */
  list(): Promise<WebhooksView> {
    return this.api.json('/webhooks');
  }

  test(name: string): Promise<WebhookTest> {
    return this.api.json(`/webhooks/${encodeURIComponent(name)}/test`, { method: 'POST' });
  }

  /** Sends all that the endpoint has not taken, now. */
  retry(name: string): Promise<WebhookRetry> {
    return this.api.json(`/webhooks/${encodeURIComponent(name)}/retry`, { method: 'POST' });
  }
}
