import getPort from 'get-port';

/** A loopback port that is free now, and that this process has not been given lately. */
export function freePort(): Promise<number> {
  return getPort({ host: '127.0.0.1' });
}
