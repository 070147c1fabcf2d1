// The built product as five processes, each with a data folder of its own.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../support/bundle.js';
import { product } from '../support/product.js';
import { Postgres, Redis } from '../support/servers.js';

const { Client, freePort, until } = product;
const TOKEN = 'made-up-token';
const CONFIG = { timeouts: { streamIdleSeconds: 3 } };
/** Each service is on two workers, so one is there to take over. */
const WORKERS = ['planner,prober,executor', 'executor,gatekeeper', 'planner,prober,gatekeeper'];

class Member {
  lives = 0;

  constructor(fleet, name, services, port) {
    Object.assign(this, { fleet, name, services, port });
    this.client = new Client(`http://127.0.0.1:${port}`, TOKEN);
  }

  async start() {
    const { dir, env, crashes, isStopped } = this.fleet;
    if (isStopped) return;
    // PostgreSQL shows this name, which tells who claimed a step.
    const life = (this.life = `${this.name}.${++this.lives}`);
    const flags = ['--only', this.services, '--port', this.port, '--data-dir', this.name];
    const child = spawn(process.execPath, [join(ROOT, 'dist/echelon.js'), 'serve', ...flags], {
      cwd: dir,
      env: { ...env, PGAPPNAME: life },
    });
    this.child = child;
    this.exited = once(child, 'exit').then(([code, signal]) => {
      if (this.child === child) crashes.push(`${life} ended by itself, with ${signal ?? code}.`);
      return code;
    });
    let isUp = false;
    for (const stream of [child.stdout, child.stderr]) {
      stream.on('data', (text) => {
        appendFileSync(join(dir, `${this.name}.log`), text);
        isUp ||= text.includes('Echelon is up');
      });
    }
    await until(() => isUp || child.exitCode !== null, `${life} to start`, 180_000);
  }

  signal(name) {
    this.child.kill(name);
  }

  /** Resolves to its exit code. */
  end(signal) {
    const { child } = this;
    this.child = null;
    child?.kill(signal);
    return this.exited;
  }
}

export class Fleet {
  /** Each exit that nobody asked for. */
  crashes = [];
  gateways = [];
  workers = [];
  /** A fault that is under way must not bring its victim back. */
  isStopped = false;

  constructor(dir) {
    this.dir = dir;
  }

  get members() {
    return [...this.gateways, ...this.workers];
  }

  async start(backend, modelUrl) {
    const { dir } = this;
    this.postgres = await Postgres.create(join(dir, 'postgres'));
    this.redis = backend === 'redis' ? await Redis.create(join(dir, 'redis')) : null;
    await Promise.all([this.postgres.start(), this.redis?.start()]);

    writeFileSync(join(dir, 'config.json'), JSON.stringify(CONFIG));
    mkdirSync(join(dir, 'tmp'));
    this.env = {
      PATH: process.env.PATH,
      HOME: dir,
      TMPDIR: join(dir, 'tmp'),
      ANTHROPIC_API_KEY: 'made-up-key',
      ANTHROPIC_BASE_URL: modelUrl,
      ECHELON_TOKEN: TOKEN,
      ECHELON_CONFIG: join(dir, 'config.json'),
      DATABASE_URL: this.postgres.url,
      ...(this.redis && { REDIS_URL: this.redis.url }),
    };
    for (const n of [1, 2]) {
      this.gateways.push(new Member(this, `gateway-${n}`, 'gateway', await freePort()));
    }
    for (const [n, services] of WORKERS.entries()) {
      this.workers.push(new Member(this, `worker-${n + 1}`, services, await freePort()));
    }
    await Promise.all(this.members.map((member) => member.start()));
  }

  /** Puts a request to one gateway after the other, until one can answer it. */
  async ask(request, turn = 0) {
    const next = () =>
      request(this.gateways[turn++ % this.gateways.length].client).catch((error) => {
        const status = error.problem?.status ?? 503;
        if (status < 500 && status !== 429) throw error;
      });
    return until(next, 'a gateway to answer', 180_000);
  }

  async stop() {
    if (this.isStopped) return;
    this.isStopped = true;
    await Promise.all(this.members.map((member) => member.end('SIGKILL')));
    await this.postgres?.pool.end();
    await Promise.all([this.postgres?.stop(), this.redis?.stop()]);
  }
}
