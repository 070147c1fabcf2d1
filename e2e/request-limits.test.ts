import { once } from 'node:events';
import { request } from 'node:http';
import { json } from 'node:stream/consumers';
import { Client } from '@echelon/client';
import { PACK_TYPE } from '@echelon/domain';
import { startPostgres, until } from '@echelon/testing';
import { afterAll, afterEach, beforeAll, expect, it } from '@jest/globals';
import { query } from './support/database';
import { listen, padLog } from './support/long-log';
import { leaf, Stack, TOKEN } from './support/stack';

const limits = { repositoryMb: 1, requestsPerMinute: 300, runsPerMinute: 10 };
const stack = new Stack({ config: { limits } });
let postgres;

beforeAll(async () => {
  postgres = await startPostgres();
  stack.extraEnv = { DATABASE_URL: postgres.url };
  await stack.start();
});
afterEach(() => stack.cancelRuns());
afterAll(() => stack.stop().finally(() => postgres.stop()));

async function endedRun() {
  const { id } = await stack.client.submit({ prompt: 'Go.', budgetUsd: 0.001 });
  return stack.client.command(id, 'cancel');
}

it.each([
  ['POST', '/v1/runs', 'application/json', /limit of 1048576 bytes/],
  ['PUT', `/v1/bases/${'a'.repeat(40)}`, PACK_TYPE, /limit of 1 MB.*repositoryMb/],
])('refuses %s %s by its length, without waiting for the body', async (method, path, type, why) => {
  const headers = {
    authorization: `Bearer ${TOKEN}`,
    'content-type': type,
    'content-length': 1e10,
  };
  const sending = request(stack.url + path, { method, headers });
  sending.flushHeaders();

  const [response] = await once(sending, 'response');

  expect(await json(response)).toMatchObject({ status: 413, detail: expect.stringMatching(why) });
  sending.destroy();
});

it('answers an upload that is no pack, though more of it is still to come', async () => {
  const junk = new Blob([Buffer.alloc(900_000, 'x')]);

  await expect(
    stack.client.bases.put({ commit: 'a'.repeat(40), shallow: [] }, junk),
  ).rejects.toThrow(/cannot be used.*pack/);
});

it('takes a prompt and an edit at their limit, and names each limit that is passed', async () => {
  const longest = '漢'.repeat(100_000);
  await stack.script({ root: { children: [leaf('a')] } });
  const { id } = await stack.client.submit({ prompt: longest, budgetUsd: 0.001, maxNodes: 10_000 });
  stack.runIds.push(id);
  const edit = (value) =>
    stack.client.edit(id, { nodeId: 'root', version: 1, field: 'brief', value });

  await expect(stack.client.submit({ prompt: `${longest}.` })).rejects.toThrow('over 100000');
  await expect(stack.client.submit({ prompt: 'Go.', maxNodes: 10_001 })).rejects.toThrow(
    'limit is 10000 nodes',
  );
  await expect(edit(`${longest}.`)).rejects.toThrow('over 100000');
  expect((await edit(longest)).nodes[0].version).toBe(2);
});

it("holds a token to its rates, and leaves its commands and others' requests alone", async () => {
  const { id } = await endedRun();
  const { token } = await stack.client.access.createToken({ name: 'loop', scope: 'full' });
  const [client, headers] = [new Client(stack.url, token), { authorization: `Bearer ${token}` }];
  const refusals = async (count, ask) => {
    const answers = await Promise.allSettled(Array.from({ length: count }, ask));
    return answers.flatMap(({ reason }) => (reason?.problem.status === 429 ? reason.message : []));
  };

  expect(await refusals(11, () => client.submit({ prompt: 'Go.', ref: 'none' }))).toEqual([
    expect.stringMatching(/"loop".*10 runs a minute.*limits.runsPerMinute/),
  ]);
  expect(await refusals(301, () => client.access.me())).toHaveLength(1);

  const refused = await fetch(`${stack.url}/v1/runs`, { headers });
  expect([refused.status, refused.headers.get('retry-after')]).toEqual([
    429,
    expect.stringMatching(/^\d+$/),
  ]);
  const { socket } = await listen(stack.url, token, id);
  expect(await once(socket, 'problem')).toMatchObject([{ status: 429 }]);
  socket.disconnect();
  expect(await refusals(1, () => client.command(id, 'cancel'))).toEqual([]);
  expect((await stack.client.get(id)).id).toBe(id);
});

it('leaves in the database what a slow socket has yet to get, and then sends it all', async () => {
  const run = await endedRun();
  // Far more than the system's own buffers hold.
  const last = await padLog(postgres.url, run, 600);
  const slow = await listen(stack.url, TOKEN, run.id, { isPaused: true });
  const quick = await listen(stack.url, TOKEN, run.id);
  await until(() => quick.seqs.length === last, 'the quick socket to get everything');

  const changed = JSON.stringify({ seq: last, at: 'later' });
  await query(
    postgres.url,
    `UPDATE events SET event = '${changed}' WHERE run_id = '${run.id}' AND seq = ${last}`,
  );
  slow.resume();
  await until(() => slow.seqs.length === last, 'the slow socket to catch up');

  expect(slow.seqs).toEqual(Array.from({ length: last }, (_, at) => at + 1));
  expect(slow.endings.at(-1).at).toBe('later');
  // No message ends inside a decision.
  expect(quick.endings.filter(({ endsDecision }) => endsDecision === false)).toEqual([]);
  for (const { socket } of [slow, quick]) socket.disconnect();
});
