import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { until } from '@echelon/testing';

export const makeSecret = () => `whsec_${randomBytes(32).toString('base64')}`;

/** A webhook endpoint on the loopback, at a path that is a secret, as Slack's is. */
export class Receiver {
  path = `/services/${randomBytes(12).toString('hex')}`;
  requests = [];
  /** Its next answers, each `[status, headers]`, "cut" or "hang". After them it answers 204. */
  answers = [];

  async start() {
    this.server = createServer(async (request, response) => {
      const { url: path, headers } = request;
      const raw = await text(request);
      this.requests.push({ path, headers, raw, body: JSON.parse(raw || 'null') });
      const answer = this.answers.shift() ?? [204];
      if (answer === 'cut') response.destroy();
      else if (answer !== 'hang') response.writeHead(...answer).end(`Nothing at ${path}`);
    });
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    this.url = `http://127.0.0.1:${this.server.address().port}${this.path}`;
  }

  received(count) {
    return until(() => this.requests.length >= count && this.requests, `${count} webhooks`);
  }

  reset() {
    this.requests = [];
    this.answers = [];
  }

  stop() {
    this.server.close().closeAllConnections();
  }
}
