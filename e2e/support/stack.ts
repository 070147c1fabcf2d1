import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@echelon/client';
import { SERVICES } from '@echelon/domain';
import { parseScenario, startMockModel } from '@echelon/mock-model';
import {
  freePort,
  hasProgram,
  seedCluster,
  startPostgres,
  startRedis,
  tempDir,
  until,
} from '@echelon/testing';
import { afterAll, afterEach, beforeAll } from '@jest/globals';
import { BIN } from './bin';
import { makeRepository } from './repository';

export const TOKEN = 'made-up-token';

/** The built product as real processes, with the mock model behind it. */
export class Stack {
  processes = new Map();
  output = '';
  servers = [];
  runIds = [];
  holds = new Set();

  /** `split` runs five processes on Redis, each with a disk of its own. */
  constructor({ split = false, config = undefined, env = {}, flags = [], wrapper = [] } = {}) {
    Object.assign(this, { split, config, flags, wrapper, extraEnv: env });
  }

  async start(names = this.split ? SERVICES : ['all']) {
    this.port = await freePort();
    this.modelPort = await freePort();
    this.url = `http://127.0.0.1:${this.port}`;
    this.client = new Client(this.url, TOKEN);
    this.dir = tempDir();
    this.env = {
      PATH: process.env.PATH,
      HOME: this.dir,
      ANTHROPIC_API_KEY: 'made-up-key',
      ANTHROPIC_BASE_URL: `http://127.0.0.1:${this.modelPort}`,
      ECHELON_TOKEN: TOKEN,
      ECHELON_CONFIG: join(this.dir, 'config.json'),
      // The suites that are about the sandbox say so where there is none. The rest still run.
      ...(!hasProgram('sandbox') && { ECHELON_SANDBOX: 'off' }),
      ...this.extraEnv,
    };
    this.configure(this.config ?? {});
    if (this.split) {
      const [postgres, redis] = (this.servers = await Promise.all([startPostgres(), startRedis()]));
      Object.assign(this.env, { DATABASE_URL: postgres.url, REDIS_URL: redis.url });
    }
    // The tests of the command leave the first start to make its own.
    if (!this.env.DATABASE_URL && names.includes('all') && this.wrapper.length === 0)
      await seedCluster(join(this.dir, 'all/postgres'));
    await Promise.all(names.map((name) => this.serve(name)));
  }

  configure(config) {
    writeFileSync(this.env.ECHELON_CONFIG, JSON.stringify(config));
  }

  /** Starts the process `name`, which is a service or "all". A `wrapper` execs its arguments. */
  async serve(
    name = 'all',
    flags = name === 'all' ? this.flags : ['--only', name],
    wrapper = this.wrapper,
  ) {
    const args = ['serve', '--port', `${this.port}`, '--data-dir', join(this.dir, name), ...flags];
    const [program, ...first] = [...wrapper, process.execPath, BIN];
    const child = spawn(program, [...first, ...args], { env: this.env, cwd: this.dir });
    this.processes.set(name, child);
    let said = '';
    for (const stream of [child.stdout, child.stderr]) {
      stream.on('data', (text) => {
        said += text;
        this.output += text;
      });
    }
    await until(() => {
      if (child.exitCode !== null) throw new Error(`${name} did not start:\n${said}`);
      return said.includes('Echelon is up');
    }, `${name} to start`);
  }

  /** Resolves to its exit code. */
  async kill(name = 'all', signal = 'SIGTERM') {
    const child = this.processes.get(name);
    this.processes.delete(name);
    if (child.exitCode !== null) return child.exitCode;
    child.kill(signal);
    return (await once(child, 'exit'))[0];
  }

  async restart(signal = 'SIGTERM') {
    await this.kill('all', signal);
    await this.serve();
  }

  /** Puts a new mock model behind the stack. */
  async script(script, mockOptions = {}) {
    const scenario = parseScenario({ prompt: 'Do the work.', ...script });
    await this.mock?.close();
    this.mock = await startMockModel({
      scenario,
      port: this.modelPort,
      keepBodies: true,
      ...mockOptions,
      reply: async (request) => {
        await Promise.all([...this.holds].map((wait) => wait(request)));
        return mockOptions.reply?.(request);
      },
    });
    return scenario;
  }

  /** Scripts the model, and submits the scenario on a new repository. */
  async submit(script, input = {}, mockOptions = {}) {
    const scenario = await this.script(script, mockOptions);
    const repo = 'repo' in input ? input.repo : makeRepository(scenario.files).path;
    const run = await this.client.submit({
      prompt: scenario.prompt,
      ...scenario.options,
      repo,
      ...input,
    });
    this.runIds.push(run.id);
    return run;
  }

  /** Submits, and waits until the run has ended or needs a person. */
  async run(...args) {
    return this.atRest((await this.submit(...args)).id);
  }

  /** Keeps the model from answering the calls that have these headers, until they are released. */
  hold(headers) {
    const { promise: released, resolve: release } = Promise.withResolvers();
    const held = [];
    const wait = (request) => {
      if (Object.entries(headers).some(([name, value]) => request[name] !== value)) return null;
      held.push(request);
      return released;
    };
    this.holds.add(wait);
    const what = JSON.stringify(headers);
    return {
      release,
      reached: (count = 1) => until(() => held.length >= count, `a call with ${what}`),
      aborted: () => until(() => held[0]?.signal.aborted, `the abort of ${what}`),
    };
  }

  /** Answers the run's first open item, and waits until the run is at rest again. */
  async answer(run, body) {
    await this.client.answer(run.id, run.attention[0].id, body);
    return this.atRest(run.id);
  }

  /** Edits the present version of a node. */
  async edit(id, nodeId, field, value, more = {}) {
    const { version } = nodeIn(await this.client.get(id), nodeId);
    return this.client.edit(id, { nodeId, version, field, value, ...more });
  }

  async whenDone(id, ...nodeIds) {
    const isDone = (run) => nodeIds.every((nodeId) => nodeIn(run, nodeId)?.status === 'done');
    return this.when(id, isDone, `${nodeIds.join(' and ')} to be done`);
  }

  atRest(id) {
    return this.when(id, (run) => run.status !== 'running', 'the run to come to rest');
  }

  when(id, holds, what) {
    return until(
      async () => {
        const run = await this.client.get(id);
        return holds(run) && run;
      },
      what,
      90_000,
    );
  }

  async events(id, type = undefined) {
    const all = await this.client.allEvents(id);
    return all.filter((event) => type === undefined || event.type === type);
  }

  calls(step, node = undefined) {
    return this.mock.calls.filter(
      (call) => call.step === step && (node ?? call.node) === call.node,
    );
  }

  /** The node of each step of this kind that was not aborted, in order of name. */
  async stepsOf(id, kind) {
    const events = await this.events(id);
    const aborted = new Set(
      events.filter((event) => event.outcome === 'aborted').map((event) => event.stepId),
    );
    return events
      .filter(({ step }) => step?.kind === kind && !aborted.has(step.id))
      .map((event) => event.nodeId)
      .sort();
  }

  /** A raw request, for what the client would not send. */
  async request(method, path, body = undefined, headers = {}) {
    const response = await fetch(this.url + path, {
      method,
      headers: { authorization: `Bearer ${TOKEN}`, 'content-type': 'application/json', ...headers },
      body: typeof body === 'object' ? JSON.stringify(body) : body,
    });
    const type = response.headers.get('content-type') ?? '';
    const answer = await (type.includes('json') ? response.json() : response.text());
    return { status: response.status, type, body: answer };
  }

  async cancelRuns() {
    this.holds.clear();
    for (const id of this.runIds.splice(0)) await this.request('POST', `/v1/runs/${id}/cancel`);
  }

  async stop() {
    await Promise.all([...this.processes.keys()].map((name) => this.kill(name)));
    await this.mock?.close();
    await Promise.all(this.servers.map((server) => server.stop()));
  }
}

/** One stack for the enclosing suite. */
export function useStack(options = {}) {
  const stack = new Stack(options);
  beforeAll(() => stack.start());
  afterEach(() => stack.cancelRuns());
  afterAll(() => stack.stop());
  return stack;
}

/** A scripted leaf that writes one file named after its key. */
export const leaf = (key, more = {}) => ({
  key,
  attempts: [{ write: { [`${key}.txt`]: `${key}\n` } }],
  ...more,
});

/** A scripted leaf whose one attempt writes these files. */
export const writing = (key, write, more = {}) => ({ key, attempts: [{ write }], ...more });

export const leaves = (count, more = {}) =>
  Array.from({ length: count }, (_, n) => leaf(`l${n}`, more));

export const nodeIn = (run, id) => run.nodes.find((node) => node.id === id);

/** One field of every node, by the node's id. */
export const byNode = (run, field) =>
  Object.fromEntries(run.nodes.map((node) => [node.id, node[field]]));

/** A mock reply that submits this answer. */
export const submitting = (input) => ({ content: [{ type: 'tool_use', name: 'submit', input }] });

/** All that a request told the model. */
export const told = (call) => JSON.stringify([call.body.system, call.body.messages]);
