import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { ApiError } from '../api/errors';
import { describeModel, rulesFor } from '../api/models';
import { parsePromptParams } from '../api/params';
import { readPrompt } from '../api/prompt';
import { holdIn } from '../hold/hold';
import { followScenario } from '../scenario/script';
import type { MockModel, MockModelOptions } from '../types';
import { checkHeaders, checkModel, readJson } from './incoming';
import { Ledger } from './ledger';
import { MessagesEndpoint } from './messages';
import { Outgoing } from './outgoing';
import type { Responder } from './responder';

const LOOPBACK = '127.0.0.1';

export async function startMockModel(options: MockModelOptions = {}): Promise<MockModel> {
  const ledger = new Ledger(options.prices);
  const messages = new MessagesEndpoint(await respondersFor(options), ledger, options);
  const inFlight = new Set<Promise<void>>();

  const server = createServer((incoming, response) => {
    const outgoing = new Outgoing(response);
    const route = `${incoming.method} ${incoming.url?.split('?')[0]}`;
    const work =
      route === 'POST /v1/messages'
        ? messages.handle(incoming, outgoing)
        : lookUp(route, incoming, ledger, options).then(
            (body) => outgoing.json(body),
            (error: unknown) => outgoing.fail(error),
          );
    inFlight.add(work);
    void work.finally(() => inFlight.delete(work));
  });
  // Closing idle sockets races with a busy client reusing them, a fault that nobody scripted.
  server.keepAliveTimeout = 0;
  await once(server.listen(options.port ?? 0, LOOPBACK), 'listening');

  return {
    url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}`,
    calls: ledger.calls,
    billedUsd: () => ledger.billedUsd(),
    close: async () => {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await Promise.all([closed, ...inFlight]);
    },
  };
}

async function respondersFor({ reply, holdDir, scenario }: MockModelOptions): Promise<Responder[]> {
  const responders: Responder[] = [];
  if (reply) responders.push(({ request }) => reply(request));
  if (holdDir !== undefined) responders.push(await holdIn(holdDir));
  if (scenario) responders.push(followScenario(scenario));
  return responders;
}

/** The routes that cost nothing. */
async function lookUp(
  route: string,
  incoming: IncomingMessage,
  ledger: Ledger,
  { contextWindow, rejectedKeys, missingModels }: MockModelOptions,
): Promise<object> {
  if (route === 'GET /mock/calls') return { billedUsd: ledger.billedUsd(), calls: ledger.calls };
  checkHeaders(incoming, rejectedKeys);

  if (route === 'POST /v1/messages/count_tokens') {
    const params = parsePromptParams(await readJson(incoming));
    return { input_tokens: readPrompt(params, rulesFor(params.model)).tokens };
  }
  if (route === 'GET /v1/models') {
    const data = [...ledger.prices.keys()]
      .filter((id) => !missingModels?.includes(id))
      .map((id) => describeModel(id, contextWindow));
    return { data, has_more: false, first_id: data[0]?.id, last_id: data.at(-1)?.id };
  }
  const [, model] = /^GET \/v1\/models\/([^/]+)$/.exec(route) ?? [];
  if (model) {
    checkModel(decodeURIComponent(model), missingModels);
    return describeModel(decodeURIComponent(model), contextWindow);
  }

  throw new ApiError(404, { message: `The mock model has no route ${route}` });
}
