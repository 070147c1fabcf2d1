// Clients that stop reading, and repositories that have far to go.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { io } from 'socket.io-client';
import { millisecondsOf, ms, repeated } from './figures.js';
import { Rig, TOKEN } from './rig.js';
import { grid, times } from './shapes.js';
import { peakMegabytes } from './usage.js';

/** It pauses before its first model call. */
const IDLE_USD = 0.001;
const EDITS = 200;
const SOCKETS = 20;

export async function* slowSockets(options) {
  yield await Rig.serving(options, grid(1, 1), async (rig) => {
    const { id: runId } = await rig.submit({ budgetUsd: IDLE_USD });
    for (let version = 1; version <= EDITS; version++) {
      const value = randomBytes(75_000).toString('base64');
      await rig.client.edit(runId, { nodeId: 'root', version, field: 'brief', value });
    }
    const peak = () => peakMegabytes(rig.services[0].pid).toFixed(0);
    const before = peak();
    const stalled = await repeated(SOCKETS, async () => {
      const socket = io(rig.url, {
        auth: { token: TOKEN },
        forceNew: true,
        transports: ['websocket'],
        reconnection: false,
      });
      await once(socket, 'connect');
      const { ws } = socket.io.engine.transport;
      socket.emit('subscribe', { runId, after: 0 });
      ws.pause();
      return ws;
    });
    await sleep(30_000);
    const after = peak();
    for (const ws of stalled) ws.terminate();
    return [
      `Peak memory, with ${SOCKETS} sockets that read nothing of ${EDITS} edits of 100 KB`,
      `${after} MB, from ${before} MB before them`,
    ];
  });
}

export async function* upload(options) {
  for (const count of [20, 10_000]) {
    yield await Rig.bare(options, async (rig) => {
      // With a root that holds no repository, each one is uploaded.
      await rig.serve([], { ECHELON_ALLOWED_ROOTS: `${rig.dir}/none` });
      const files = times(count, (n) => [`${n % 100}/${n}`, randomBytes(20_000)]);
      const repo = await rig.repository(Object.fromEntries(files));
      const args = ['run', 'Wait.', '--detach', '--repo', repo, '--budget-usd', `${IDLE_USD}`];
      const [first, again] = await repeated(2, () =>
        millisecondsOf(() => rig.echelon(args, { ECHELON_URL: rig.url })),
      );
      return [
        `Submitting an upload of ${count} files of 20 KB`,
        `${ms(first)}, and ${ms(again)} the next time`,
      ];
    });
  }
}
