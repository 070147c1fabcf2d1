import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { freePort } from '@echelon/testing';

/** Another address for a test's own server, at which it can be made unreachable. */
export async function relayTo(serverUrl) {
  const target = new URL(serverUrl);
  const url = Object.assign(new URL(serverUrl), { host: `127.0.0.1:${await freePort()}` });
  const sockets = new Set();
  let isStalled = false;
  const server = createServer((near) => {
    const far = connect(Number(target.port), target.hostname);
    for (const [one, other] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(one.setNoDelay());
      one.on('error', () => undefined).on('close', () => other.end());
      one.pipe(other);
      if (isStalled) one.cork();
    }
  });
  const open = () => once(server.listen(Number(url.port), url.hostname), 'listening');
  await open();
  return {
    url: url.href,
    open,
    /** Lets nothing through, and closes nothing. Returns the function that ends that. */
    stall() {
      isStalled = true;
      for (const socket of sockets) socket.cork();
      return () => {
        isStalled = false;
        for (const socket of sockets) socket.uncork();
      };
    },
    cut() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
