// The built product and the mock model, each in processes of its own, on fresh servers.
import { mkdir, mkdtemp, realpath, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { ROOT } from '../support/bundle.js';
import { product } from '../support/product.js';
import { Postgres, Redis } from '../support/servers.js';
import {
  childrenOf,
  cpuOf,
  familyMegabytes,
  familyOf,
  peakMegabytes,
  privateMegabytes,
  sum,
} from './usage.js';

const { Client, freePort } = product;
export const BIN = join(ROOT, 'dist/echelon.js');
export const TOKEN = 'made-up-token';
/** Never reached, but every call is still checked against it. */
const INPUT = { prompt: 'Write the files.', budgetUsd: 10_000, poll: false };

const isAtRest = ({ run }) => run.end !== null || run.pause !== null || run.attention.size > 0;

export class Rig {
  services = [];

  /** Gives `work` a rig with nothing of the product started, and removes it afterwards. */
  static async bare(options, work) {
    const rig = Object.assign(new Rig(), { options });
    try {
      await rig.prepare();
      return await work(rig);
    } finally {
      await rig.stop();
    }
  }

  /** The same, with all five services in one process. */
  static serving(options, scenario, work) {
    return Rig.bare(options, async (rig) => {
      await Promise.all([rig.script(scenario), rig.serve()]);
      return work(rig);
    });
  }

  async prepare() {
    const dir = (this.dir = await realpath(await mkdtemp(join(tmpdir(), 'echelon-bench-'))));
    this.postgres = await Postgres.create(join(dir, 'postgres'));
    this.redis = this.options.backend === 'redis' ? await Redis.create(join(dir, 'redis')) : null;
    await Promise.all([this.postgres.start(), this.redis?.start()]);
    [this.port, this.modelPort] = [await freePort(), await freePort()];
    this.url = `http://127.0.0.1:${this.port}`;
    this.client = new Client(this.url, TOKEN);
    this.env = {
      PATH: process.env.PATH,
      HOME: dir,
      ANTHROPIC_API_KEY: 'made-up-key',
      ANTHROPIC_BASE_URL: `http://127.0.0.1:${this.modelPort}`,
      ECHELON_TOKEN: TOKEN,
      DATABASE_URL: this.postgres.url,
      ...(this.redis && { REDIS_URL: this.redis.url }),
    };
  }

  /** Runs the command, in the rig's environment and no other. */
  echelon(args, env = {}, nodeFlags = []) {
    const options = { cwd: this.dir, env: { ...this.env, ...env }, extendEnv: false };
    return execa(process.execPath, [...nodeFlags, BIN, ...args], options);
  }

  /** Puts a mock model with this scenario in the place of the last. */
  async script(scenario) {
    await end(this.model);
    const file = join(this.dir, 'scenario.json');
    await writeFile(file, JSON.stringify(scenario));
    this.model = this.echelon(['mock-model', '--scenario', file, '--port', `${this.modelPort}`]);
    await says(this.model, 'is up');
  }

  async serve(flags = [], env = {}) {
    const { profile } = this.options;
    const args = ['--port', `${this.port}`, '--data-dir', `data-${this.services.length}`, ...flags];
    const profiling = profile ? ['--cpu-prof', `--cpu-prof-dir=${profile}`] : [];
    const service = this.echelon(['serve', ...args], env, profiling);
    this.services.push(service);
    await says(service, 'Echelon is up');
  }

  /** A new folder, and a way to run git in it. */
  async folder() {
    const cwd = await mkdtemp(join(this.dir, 'repo-'));
    return { cwd, git: execa({ cwd, env: this.env, extendEnv: false }) };
  }

  async repository(files = { 'README.md': '# Files\n' }) {
    const { cwd, git } = await this.folder();
    for (const [path, text] of Object.entries(files)) {
      await mkdir(dirname(join(cwd, path)), { recursive: true });
      await writeFile(join(cwd, path), text);
    }
    await git`git init -q -b main`;
    await git`git add .`;
    await git`git -c user.name=Bench -c user.email=bench@example.invalid -c gc.auto=0 commit -qm Start`;
    return cwd;
  }

  /** Holds only `main`. */
  async clone(repo) {
    const { cwd, git } = await this.folder();
    await git`git clone -q --no-local --single-branch -b main ${repo} .`;
    return cwd;
  }

  async submit(input = {}) {
    return this.client.submit({ ...INPUT, ...input });
  }

  /** Follows a run over the socket. It throws unless the run succeeds. */
  async finished(id, options = {}) {
    const { view } = await this.client.follow(id, () => undefined, { until: isAtRest, ...options });
    if (view.status === 'succeeded') return view;
    throw new Error(`The run is ${view.status}. ${view.reason ?? view.attention[0]?.message}`);
  }

  /** Submits a run, and follows it until it needs a person. It throws unless that is for `kind`. */
  async waiting(kind, input) {
    const { id } = await this.submit(input);
    const { view } = await this.client.follow(id, () => undefined, { until: isAtRest });
    if (view.attention[0]?.kind === kind) return view;
    throw new Error(`The run is ${view.status}, and awaits no ${kind}.`);
  }

  /** Times a run from before it is submitted until a client hears that it has succeeded. */
  async run(input = {}) {
    const repo = input.repo ?? (await this.repository());
    const [before, startedAt] = [this.cpu(), performance.now()];
    const view = await this.finished((await this.submit({ ...input, repo })).id);
    const seconds = (performance.now() - startedAt) / 1000;
    const used = Object.entries(this.cpu()).map(([who, now]) => [who, now - before[who]]);
    return { view, seconds, cpu: Object.fromEntries(used) };
  }

  cpu() {
    const services = this.services.map(({ pid }) => cpuOf(pid));
    const launchers = this.launchers().map(cpuOf);
    const servers = [this.postgres.pid, this.redis?.server.pid ?? []].flat().flatMap(familyOf);
    return {
      services: sum(services.map(({ own }) => own)),
      launchers: sum(launchers.map(({ own }) => own)),
      'git and sandbox': sum([...services, ...launchers].map(({ children }) => children)),
      servers: sum(servers.map(cpuOf).map(({ own, children }) => own + children)),
      mock: cpuOf(this.model.pid).own,
    };
  }

  /** Between runs, a service has no other child. */
  launchers() {
    return this.services.flatMap(({ pid }) => childrenOf(pid));
  }

  /** The services' peak, with what their launchers and the servers hold now. */
  megabytes() {
    const servers = [this.postgres.pid, this.redis?.server.pid ?? []].flat();
    return sum([
      ...this.services.map(({ pid }) => peakMegabytes(pid)),
      ...this.launchers().map(privateMegabytes),
      ...servers.map(familyMegabytes),
    ]);
  }

  async storedMegabytes() {
    const [{ bytes }] = await this.postgres.rows(
      'SELECT pg_database_size(current_database()) AS bytes',
    );
    return bytes / 1e6;
  }

  async modelCalls() {
    return (await (await fetch(`${this.env.ANTHROPIC_BASE_URL}/mock/calls`)).json()).calls;
  }

  async stop() {
    await Promise.all([this.model, ...this.services].map(end));
    await this.postgres?.pool.end();
    await Promise.all([this.postgres?.stop(), this.redis?.stop()]);
    await rm(this.dir, { recursive: true, force: true });
  }
}

function says(child, words) {
  return new Promise((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on('data', (text) => text.includes(words) && resolve());
    }
    child.catch(reject);
  });
}

export async function end(child) {
  child?.kill();
  await child?.catch(() => undefined);
}
