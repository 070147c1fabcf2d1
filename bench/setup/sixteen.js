// Usage: node bench/setup/sixteen.js REPOSITORY FILE SETUP CHECK
// Sixteen leaves each add a line to FILE. All at once, each then gets a workspace and runs CHECK.
import { appendFile, mkdtemp, rm } from 'node:fs/promises';
import { setMaxListeners } from 'node:events';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fromSource } from '../support/bundle.js';

const [repo, file, setup, check] = process.argv.slice(2);
if (!check) throw new Error('Usage: node bench/setup/sixteen.js REPOSITORY FILE SETUP CHECK');

const product = await fromSource(`
  export * from './libs/workspace/src';
  export { configSchema, Mask, NO_PROJECT } from '@echelon/domain';
  export { MemoryStore } from './libs/workspace/test/git/memory-store';`);

const dir = await mkdtemp(join(tmpdir(), 'echelon-bench-'));
const store = new product.MemoryStore();
const workspaces = new product.Workspaces({ dir, store });
const { allowedHosts } = product.configSchema.parse({}).sandbox;
const sandbox = new product.Sandbox({ enabled: true, allowedHosts, hidden: [dir] });
const limits = { writable: true, timeoutMs: 1_800_000, maxOutputBytes: 4000 };
const { signal } = new AbortController();
setMaxListeners(0, signal);
const cache = new product.SetupCache(workspaces, { ...limits, maxBytes: Infinity });

let setups = [];
const counting = {
  hasPrivateNetwork: sandbox.hasPrivateNetwork,
  async run(command, options) {
    const result = await sandbox.run(command, options);
    if (command === setup) setups.push(result.durationMs);
    return result;
  },
};

async function leaf(base, number) {
  const workspace = await workspaces.open({ base, changes: [] });
  await appendFile(join(workspace.dir, file), '\n'.repeat(number + 1));
  const { id } = await workspace.capture({ message: 'Edit' });
  await workspace.release();
  return { base, changes: [id] };
}

async function judge(revision) {
  const surroundings = {
    ...{ project: { ...product.NO_PROJECT, setup: [setup] }, sandbox: counting },
    ...{ baggage: product.NO_BAGGAGE, mask: new product.Mask([]) },
  };
  const opened = await workspaces.open(revision);
  const workspace = new product.ProjectWorkspace(opened, revision, surroundings, cache);
  const { exitCode, output } = await workspace.run(check, { ...limits, signal });
  if (exitCode !== 0) throw new Error(`${check} failed:\n${output}`);
  return workspace;
}

async function measure(name, revisions) {
  setups = [];
  const startedAt = performance.now();
  const open = await Promise.all(revisions.map((revision) => judge(revision)));
  const seconds = ((performance.now() - startedAt) / 1000).toFixed(1);
  console.log(`${name}: ${seconds} s, with setups of [${setups}] ms`);
  // Removed now, since cleaning in the background would run into the next measurement.
  await Promise.all(open.map((one) => rm(one.dir, { recursive: true }).then(() => one.release())));
}

try {
  const { base } = await new product.Repositories({ dir, store }).import({ repo: resolve(repo) });
  const revisions = await Promise.all(Array.from({ length: 16 }, (_, n) => leaf(base, n)));
  await measure('cold', revisions);
  await measure('warm', revisions);
} finally {
  await Promise.all([sandbox.close(), workspaces.close()]);
  await rm(dir, { recursive: true, force: true });
}
