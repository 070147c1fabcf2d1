import { once } from 'node:events';
import { existsSync, readdirSync } from 'node:fs';
import { freePort, tempDir } from '@echelon/testing';
import { afterEach, beforeAll, describe, expect, it } from '@jest/globals';
import { execa } from 'execa';
import { BIN } from './support/bin';
import * as scripted from './support/previews';
import { git } from './support/repository';
import { useStack } from './support/stack';

const { api, staticApp, terminal } = scripted;
const QUICK = { previews: false };

const stack = useStack();
const runOf = (children, input = {}) => stack.run({ root: { children } }, { ...QUICK, ...input });
const previewOf = async ({ id }, nodeId) =>
  (await stack.client.previews(id)).find((one) => one.nodeId === nodeId);
const textAt = async (url) => (await fetch(url)).text();

describe('echelon preview', () => {
  let run, port, tmp;
  const started = [];
  const echelon = (...args) => {
    const env = { ...stack.env, ECHELON_URL: stack.url, TMPDIR: tmp };
    const options = { env, extendEnv: false, reject: false, stdin: 'ignore' };
    const child = execa(process.execPath, [BIN, 'preview', ...args], options);
    started.push(child);
    return child;
  };
  const addressOf = (child) =>
    Promise.race([
      once(child.stdout, 'data').then(([line]) => String(line).trim()),
      child.then(({ stderr }) => `It ended: ${stderr}`),
    ]);

  beforeAll(async () => {
    [port, tmp] = [await freePort(), tempDir()];
    const hidden = { build: ['cp -r web dist # \u001b[2K', 'ln -s ../README.md dist/out.md'] };
    run = await stack.run(
      {
        files: { 'README.md': 'Notes\n' },
        root: { children: [api(port), staticApp(hidden), terminal()] },
      },
      QUICK,
    );
  });
  afterEach(() => Promise.all(started.splice(0).map((child) => (child.kill(), child))));

  it('lists the previews with links that open', async () => {
    const { exitCode, stdout } = await echelon(run.id);

    const links = stdout.match(/http:\S+/g);
    expect([exitCode, links.length]).toEqual([0, 4]);
    expect(stdout).toContain(`preview ${run.id.slice(0, 8)} root/api`);
    for (const link of links) expect((await fetch(link)).status).toBe(200);
  });

  it('shows all of each command, and runs none without consent', async () => {
    const { exitCode, stderr } = await echelon(run.id, 'root/web');

    expect(exitCode).toBe(2);
    expect(stderr).toMatch(/\$ cp -r web dist # \\u\{1b\}\[2K\n[^]*add --yes/);
    expect(readdirSync(tmp)).toEqual([]);
  });

  it("starts an api at its commit, without Echelon's secrets, and cleans up on Ctrl-C", async () => {
    const state = () => git(run.repo, 'status', '--short') + git(run.repo, 'for-each-ref');
    const before = state();
    const child = echelon(run.id, 'root/api', '--yes');

    expect(await addressOf(child)).toBe(`http://localhost:${port}/notes`);
    const { cwd, env } = await (await fetch(`http://127.0.0.1:${port}/whoami`)).json();
    expect(git(cwd, 'rev-parse', 'HEAD').trim()).toBe((await previewOf(run, 'root/api')).commit);
    expect(JSON.stringify(env)).not.toMatch(/made-up-(token|key)/);
    expect((await echelon(run.id, 'root/api', '--yes')).stderr).toContain(`Port ${port} is in use`);

    child.kill('SIGINT');
    expect((await child).exitCode).toBe(0);
    expect([existsSync(cwd), readdirSync(tmp), state()]).toEqual([false, [], before]);
    await expect(fetch(`http://127.0.0.1:${port}/`)).rejects.toThrow();
  });

  it('serves a static app, but no link that leads out of its folder', async () => {
    const address = await addressOf(echelon(run.id, 'root/web', '--yes'));

    expect(await textAt(address)).toContain('<h1>Loading');
    expect((await fetch(`${address}out.md`)).status).toBe(404);
  });

  it('starts the app of a run that began with no repository', async () => {
    const fresh = await runOf([staticApp()], { repo: undefined });

    const child = echelon(fresh.id, 'root/web', '--yes', '--repo', tempDir());

    expect(await textAt(`${await addressOf(child)}data.json`)).toContain('world');
  });

  it.each([
    [['root/nope'], /"root\/nope" has no preview/],
    [['root/web', '--yes', '--repo', '/no/such/clone'], /Name a clone that has it with --repo/],
  ])('refuses %j', async (args, message) => {
    const { exitCode, stderr } = await echelon(run.id, ...args);

    expect([exitCode, stderr, readdirSync(tmp)]).toEqual([2, expect.stringMatching(message), []]);
  });
});
