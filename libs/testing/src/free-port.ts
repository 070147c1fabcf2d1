import { randomInt } from 'node:crypto';
import getPort, { portNumbers } from 'get-port';

// Tests hold a port unbound for a while, as across a restart. So it lies below the range that the
// system gives to outgoing connections, in a block that no other Jest worker uses.
const BLOCK = 1500;
const first = 20_000 + (Number(process.env.JEST_WORKER_ID ?? 0) % 8) * BLOCK;
let next = first + randomInt(BLOCK / 2);

/** A loopback port that is free now, and that this test file has not been given before. */
export function freePort(): Promise<number> {
  const from = next;
  next += 3;
  return getPort({ host: '127.0.0.1', port: portNumbers(from, first + BLOCK - 1) });
}
