import { tmpdir } from 'node:os';
import { execa } from 'execa';
import { hasDocker, startContainer } from './docker';
import { freePort } from './free-port';

export interface TestRedis {
  url: string;
  stop(): Promise<void>;
}

const READY = 'Ready to accept connections';

/** A real server of the caller's own: in a container where Docker runs, or else a local one. */
export async function startRedis(): Promise<TestRedis> {
  if (!hasDocker()) return onThisMachine();
  const { address, stop } = await startContainer({
    image: 'redis:7-alpine',
    port: 6379,
    ready: READY,
  });
  return { url: `redis://${address}`, stop };
}

async function onThisMachine(): Promise<TestRedis> {
  const port = await freePort();
  const server = execa('redis-server', ['--bind', '127.0.0.1', '--port', `${port}`, '--save', ''], {
    cwd: tmpdir(),
    reject: false,
  });
  const ready = new Promise<null>((resolve) => {
    let log = '';
    server.stdout.on('data', (chunk: Buffer) => {
      log += chunk.toString();
      if (log.includes(READY)) resolve(null);
    });
  });

  const ended = await Promise.race([ready, server]);
  if (ended?.stdout?.includes('Address already in use')) return onThisMachine();
  if (ended) throw new Error(`redis-server did not start: ${ended.message}`);
  return {
    url: `redis://127.0.0.1:${port}`,
    async stop() {
      server.kill('SIGKILL');
      await server;
    },
  };
}
