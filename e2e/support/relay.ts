import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { freePort } from '@echelon/testing';

/** Another address for a test's own server, at which it can be made unreachable. */
export async function relayTo(serverUrl) {
  const target = new URL(serverUrl);
  const url = Object.assign(new URL(serverUrl), { host: `127.0.0.1:${await freePort()}` });
  const sockets = new Set();
  const server = createServer((near) => {
    const far = connect(Number(target.port), target.hostname);
    for (const [one, other] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(one.setNoDelay());
      one.on('error', () => undefined).on('close', () => other.end());
      one.pipe(other);
    }
  });
  const open = () => once(server.listen(Number(url.port), url.hostname), 'listening');
  await open();
  return {
    url: url.href,
    open,
    cut() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
