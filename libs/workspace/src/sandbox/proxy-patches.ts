// Source text that the sandbox's host runs first, to mend two faults of the runtime's proxy.

/**
 * It looks a name up for every connection, and Yarn 1 opens one for every package. A resolver drops
 * some of such a burst, and each loss costs five seconds. Every address is still vetted on each use.
 */
export const KEEP_LOOKUPS = `
  import dns from 'node:dns';
  import { syncBuiltinESMExports } from 'node:module';
  import { promisify } from 'node:util';
  const lookups = new Map();
  const { lookup } = dns;
  dns.lookup = (name, options, callback) => {
    if (!options?.all) return lookup(name, options, callback);
    const key = JSON.stringify([name, options]);
    const forget = () => lookups.delete(key);
    const ask = () => {
      const asked = promisify(lookup)(name, options);
      asked.then(() => setTimeout(forget, 10_000).unref(), forget);
      return asked;
    };
    lookups.getOrInsertComputed(key, ask).then((addresses) => callback(null, addresses), callback);
  };
  syncBuiltinESMExports();`;

/**
 * When a server closes, it drops what a slow client has yet to be sent: the end of a download.
 * So a socket first finishes its writes, unless they stand still for five minutes.
 */
export const FINISH_WRITES = `
  import { Socket } from 'node:net';
  const { destroy } = Socket.prototype;
  Socket.prototype.destroy = function (error, callback) {
    const isFlushing = !error && this.writableEnded && this.writableLength > 0;
    if (!isFlushing) return destroy.call(this, error, callback);
    const close = () => destroy.call(this, error, callback);
    return this.once('finish', close).setTimeout(300_000, close);
  };`;
