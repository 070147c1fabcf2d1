// The built product and its mock model, with one finished run of 1,000 nodes.

import { mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import getPort from 'get-port';

export const BIN = resolve(import.meta.dirname, '../../dist/echelon.js');
export const TOKEN = 'made-up-token';

const times = (count, make) => Array.from({ length: count }, (_, n) => make(n));

// The root, 27 chunks, and 36 leaves in each. Every third leaf depends on the one before.
const SCENARIO = {
  prompt: 'Write many files.',
  root: {
    children: times(27, (chunk) => ({
      key: `c${chunk}`,
      owns: [`c${chunk}`],
      children: times(36, (leaf) => ({
        key: `l${leaf}`,
        dependsOn: leaf % 3 === 2 ? [`l${leaf - 1}`] : [],
        attempts: [{ write: { [`c${chunk}/l${leaf}.txt`]: `${leaf}\n` } }],
      })),
    })),
  },
};

export async function startStack(folder, script = SCENARIO, moreEnv = {}) {
  const [port, modelPort] = [await getPort(), await getPort()];
  const scenario = join(folder, 'scenario.json');
  mkdirSync(folder, { recursive: true });
  writeFileSync(scenario, JSON.stringify(script));
  const env = {
    PATH: process.env.PATH,
    HOME: folder,
    ANTHROPIC_API_KEY: 'made-up-key',
    ANTHROPIC_BASE_URL: `http://127.0.0.1:${modelPort}`,
    ECHELON_TOKEN: TOKEN,
    ...moreEnv,
  };
  const children = [
    ['mock-model', '--scenario', scenario, '--port', `${modelPort}`],
    ['serve', '--port', `${port}`, '--data-dir', join(folder, 'data')],
  ].map((args) =>
    execa(process.execPath, [BIN, ...args], {
      env,
      extendEnv: false,
      reject: false,
      stdout: 'ignore',
      stderr: { file: join(folder, `${args[0]}.log`) },
    }),
  );

  const url = `http://127.0.0.1:${port}`;
  while (!(await fetch(`${url}/healthz`).catch(() => null))?.ok) {
    if (children.some(({ exitCode }) => exitCode !== null))
      throw new Error(`It did not start. See the logs in ${folder}.`);
    await sleep(200);
  }
  const api = async (path, body) => {
    const response = await fetch(`${url}/v1${path}`, {
      method: body ? 'POST' : 'GET',
      headers: { authorization: `Bearer ${TOKEN}`, 'content-type': 'application/json' },
      body: body && JSON.stringify(body),
    });
    if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
    return response.json();
  };
  const stop = () => Promise.all(children.map((child) => child.kill() && child));
  return { url, api, stop, pid: children[1].pid };
}

/** The folder's run, which is submitted if there is none, once it has succeeded. */
export async function finishedRun({ api }) {
  const input = { prompt: SCENARIO.prompt, budgetUsd: null, maxConcurrency: 16, poll: false };
  const { id } = (await api('/runs')).runs[0] ?? (await api('/runs', input));
  for (;;) {
    const run = await api(`/runs/${id}`);
    if (run.status === 'succeeded') return run;
    if (run.status !== 'running') throw new Error(`The run is ${run.status}. ${run.reason}`);
    await sleep(3000);
  }
}
