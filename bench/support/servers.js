// PostgreSQL and Redis, which can be stopped and started again at the same address.
import { mkdir } from 'node:fs/promises';
import { execa } from 'execa';
import pg from 'pg';
import { product } from './product.js';

const { ensureServer, freePort, openCluster, stopServer, SUPERUSER, until } = product;

export class Postgres {
  static async create(dir) {
    await mkdir(dir);
    const [cluster, port] = [await openCluster(dir), await freePort()];
    const url = `postgres://${SUPERUSER}:${cluster.password}@127.0.0.1:${port}/postgres`;
    const pool = new pg.Pool({ connectionString: url, max: 4 }).on('error', () => undefined);
    return Object.assign(new Postgres(), { cluster, port, url, pool });
  }

  async start() {
    ({ pid: this.pid } = await ensureServer(this.cluster, this.port));
  }

  /** A crash leaves the next start to replay the write-ahead log. */
  async stop({ crash = false } = {}) {
    if (crash) process.kill(this.pid, 'SIGQUIT');
    await stopServer(this.cluster, this.pid);
  }

  /** Waits out a restart. */
  async rows(text, values) {
    const ask = () =>
      this.pool.query(text, values).catch((error) => {
        // Class 42 is a mistake in the statement.
        if (error.code?.startsWith('42')) throw error;
      });
    return (await until(ask, 'PostgreSQL to answer', 180_000)).rows;
  }
}

export class Redis {
  static async create(dir) {
    await mkdir(dir);
    const port = await freePort();
    return Object.assign(new Redis(), { dir, port, url: `redis://127.0.0.1:${port}` });
  }

  async start() {
    const settings = { bind: '127.0.0.1', port: this.port, appendonly: 'yes', save: '' };
    const args = Object.entries(settings).flatMap(([name, value]) => [`--${name}`, `${value}`]);
    this.server = execa('redis-server', args, { cwd: this.dir, reject: false, stdio: 'ignore' });
    await until(async () => (await this.send('ping')) === 'PONG', 'Redis to start');
  }

  async stop() {
    this.server?.kill('SIGKILL');
    await this.server;
  }

  async send(command) {
    return (await execa('redis-cli', ['-p', `${this.port}`, command], { reject: false })).stdout;
  }
}
