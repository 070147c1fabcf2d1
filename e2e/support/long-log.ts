import { once } from 'node:events';
import { io } from 'socket.io-client';
import { query } from './database';

/** Adds events of 100 KB to an ended run, four to a decision. Gives the number of the last. */
export async function padLog(databaseUrl, { id, seq }, count) {
  await query(
    databaseUrl,
    `INSERT INTO events SELECT '${id}', ${seq} + n, json_build_object('seq', ${seq} + n,
       'at', ((n - 1) / 4)::text, 'endsDecision', n % 4 = 0, 'text', repeat('x', 100000))
     FROM generate_series(1, ${count}) n`,
  );
  return seq + count;
}

/** Subscribes to a run. Paused, it reads nothing from the network. `endings` has each message's last event. */
export async function listen(url, token, runId, { isPaused = false } = {}) {
  const options = { forceNew: true, reconnection: false, transports: ['websocket'] };
  const socket = io(url, { auth: { token }, ...options });
  const [seqs, endings] = [[], []];
  socket.on('events', (events) => {
    seqs.push(...events.map(({ seq }) => seq));
    endings.push({ ...events.at(-1), text: undefined });
  });
  await once(socket, 'connect');
  const { ws } = socket.io.engine.transport;
  socket.emit('subscribe', { runId, after: 0 });
  if (isPaused) ws.pause();
  return { socket, seqs, endings, resume: () => ws.resume() };
}
