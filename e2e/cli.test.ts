// Drives the built command as a person would. Where it prints a command to type, that is typed.
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { freePort, serveGit, tempDir, until } from '@echelon/testing';
import { describe, expect, it } from '@jest/globals';
import which from 'which';
import { idIn, mock, modelUrl, person, script } from './support/person';
import { filesOn, git, writeFiles } from './support/repository';
import { leaf } from './support/stack';

const ONE_LEAF = { root: { children: [leaf('a')] } };

/** A stack and its database both have their data folder among their arguments. */
function processesIn(folder) {
  const all = execFileSync('ps', ['-A', '-ww', '-o', 'pid=,args='], { encoding: 'utf8' });
  return all.split('\n').filter((line) => line.includes(folder));
}

describe('bad input', () => {
  const { home, dataDir, echelon } = person();
  writeFiles(home, { 'broken.yml': 'tiers: []\n', 'broken.json': '{"prompt": "x"}' });
  const broken = { ECHELON_CONFIG: join(home, 'broken.yml') };

  it.each([
    [['run'], {}, /No text was given.*--file/],
    [['run', ' '], {}, /prompt: It is empty/],
    [['run', 'x', '--budget-usd', 'lots'], {}, /--budget-usd.*above zero/],
    [['run', 'x', '--max-depth', '99'], {}, /--max-depth: .*10/],
    [['run', 'x', '--repo', 'nowhere'], {}, /no repository at .*nowhere/],
    [['run', 'x', '--ref', 'nothing'], {}, /no commit at "nothing"/],
    [['run', 'x'], { ANTHROPIC_API_KEY: '' }, /export ANTHROPIC_API_KEY/],
    [['run', 'x'], broken, /broken.yml[^]*tiers: List at least one/],
    [['list'], { ECHELON_URL: modelUrl }, /Nothing answers at .*ECHELON_URL/],
    [['serve', '--only', 'cook'], {}, /--only cannot be "cook"/],
    [['mock-model'], {}, /--scenario FILE or --hold DIR/],
    [['mock-model', '--scenario', join(home, 'broken.json')], {}, /is not valid:\n.*root/],
  ])('exits 2 and starts nothing for %j with %j', async (args, env, message) => {
    const { exitCode, stdout, stderr } = await echelon(args, env);

    expect({ exitCode, stdout }).toEqual({ exitCode: 2, stdout: '' });
    expect(stderr).toMatch(message);
    expect(stderr).not.toMatch(/^\s+at /m);
    expect(existsSync(join(dataDir, 'stack.log'))).toBe(false);
  });

  it('shows why the stack that it started did not come up', async () => {
    const DATABASE_URL = `postgres://nobody@127.0.0.1:${await freePort()}/none`;

    const { exitCode, stderr } = await echelon(['run', 'x'], { DATABASE_URL });

    expect(exitCode).toBe(2);
    expect(stderr).toMatch(/^error: Cannot use the database.*DATABASE_URL/m);
  });
});

const server = await serveGit();

describe('run, on a stack of its own', () => {
  // The stack keeps the environment of whichever test starts it.
  const { home, repo, dataDir, echelon, type } = person(server.env);

  it('exits 3 at the budget, and the command that it prints finishes the run', async () => {
    await script(ONE_LEAF);

    const paused = await echelon(['run', 'Add a', '--budget-usd', '0.001']);
    expect(paused.exitCode).toBe(3);
    expect(paused.stderr).toContain('Starting the local stack');
    expect(paused.stdout).toMatch(/Paused:[^]*up\s+to\s+\$\d[^]*Raise the budget/);

    const done = await type(paused.stdout.replace('--usd 1', '--usd 9'), ' budget ' + idIn(paused));
    expect(done.exitCode).toBe(0);
    expect(done.stdout).toMatch(/Branch +echelon\/[^]*of \$9.00[^]*a.txt +\+1 -0/);
    expect(done.all).not.toContain('\x1b');

    await type(done.stdout, 'git merge');
    expect(readFileSync(join(repo, 'a.txt'), 'utf8')).toBe('a\n');
  });

  it('exits 3 at a stuck node, and names it in the result once it is skipped', async () => {
    await script({ root: { children: [leaf('b'), leaf('bad', { checks: ['false'] })] } });

    const waiting = await echelon(['run', 'Add b', '--max-attempts', '1']);
    expect(waiting.exitCode).toBe(3);
    expect(waiting.stdout).toContain('root/bad is stuck');

    const done = await type(waiting.stdout, ' skip');
    expect(done.exitCode).toBe(0);
    expect(done.stdout).toMatch(/Skipped, .*\n.*root\/bad/);
  });

  it('goes on after Ctrl-C, and `watch --json` prints only the final run', async () => {
    const { promise: held, resolve: release } = Promise.withResolvers();
    await script(
      { root: { children: [leaf('c')] } },
      { reply: ({ step }) => (step === 'exec' ? held : undefined) },
    );

    const following = echelon(['run', 'Add c']);
    await following.says(/executing/);
    following.kill('SIGINT');
    const left = await following;
    expect(left.exitCode).toBe(130);

    const watching = type(left.stderr.replace(/ watch .*/, '$& --json'), 'Come back');
    await watching.says(/executing/);
    release();
    const { exitCode, stdout } = await watching;
    expect(exitCode).toBe(0);
    expect(filesOn(JSON.parse(stdout))).toMatchObject({ 'c.txt': 'c\n' });
  });

  it('exits 1 when the run is cancelled, and lists it', async () => {
    await script({ ...ONE_LEAF, latencyMs: { refine: 60_000 } });
    const following = echelon(['run', 'Never mind']);
    await following.says(/refining/);
    const [id] = (await echelon(['list'])).stdout.match(/^\S+(?= +running .*Never mind)/m);

    expect((await echelon(['cancel', id])).exitCode).toBe(0);

    const { exitCode, stdout } = await following;
    expect(exitCode).toBe(1);
    expect(stdout).toContain('Cancelled: Never mind');
    expect((await echelon(['resume', id])).exitCode).toBe(2);
  });

  it('resumes with a corrected key at once, and hands a remote its branch in a bundle', async () => {
    const faults = [{ step: 'refine', status: 401, times: 1 }];
    await script({ root: { children: [leaf('d')] }, faults });
    const paused = await echelon(['run', 'Add d', '--repo', server.urlOf(repo)]);
    expect(paused.exitCode).toBe(3);

    const done = await type(paused.stdout, ` resume ${idIn(paused)}`, {
      ANTHROPIC_API_KEY: 'new',
    });
    expect(done.exitCode).toBe(0);
    expect(done.stderr).toContain('Starting the local stack');

    const [branch] = done.stdout.match(/echelon\/\S+/);
    expect(git(repo, 'branch', '--list', branch)).toBe('');
    await type(done.stdout, 'git fetch');
    expect(filesOn({ repo, branch })).toMatchObject({ 'd.txt': 'd\n' });
  });

  it('leaves by itself once it is idle', async () => {
    await echelon(['list']);
    expect(processesIn(home)).not.toEqual([]);

    await until(() => processesIn(home).length === 0, 'the stack to leave', 30_000);

    expect(readdirSync(join(dataDir, 'gateways'))).toEqual([]);
  });
});

describe('serve', () => {
  const { home, dataDir, echelon } = person();

  it('keeps its data folder to itself, and starts again straight after kill -9', async () => {
    const first = echelon(['serve', '--port', '0'], { ANTHROPIC_API_KEY: '' });
    const [url, port] = await first.says(/http:\/\/127.0.0.1:(\d+)/);

    const second = await echelon(['serve', '--port', '0']);
    expect(second.exitCode).toBe(2);
    expect(second.stderr).toContain(`already running on the data folder ${dataDir}`);
    const refused = await echelon(['run', 'x']);
    expect(refused.exitCode).toBe(2);
    expect(refused.stderr).toContain('ANTHROPIC_API_KEY is not set where the workers run');
    const stranger = await echelon(['list'], { ECHELON_URL: url, ECHELON_TOKEN: 'wrong' });
    expect(stranger.exitCode).toBe(2);
    expect(stranger.stderr).toMatch(/did not accept the token.*set ECHELON_TOKEN/);

    first.kill('SIGKILL');
    const { all } = await first;
    expect(all).toMatch(/\/docs[^]*token[^]*warning: ANTHROPIC_API_KEY/);
    expect(all).not.toContain(readFileSync(join(dataDir, 'token'), 'utf8').trim());

    const third = echelon(['serve', '--port', port]);
    await third.says(/Echelon is up/);
    third.kill('SIGINT');
    expect((await third).exitCode).toBe(0);
    expect(processesIn(home)).toEqual([]);
  });

  it('names a port that is in use', async () => {
    const model = echelon(['mock-model', '--hold', join(home, 'held')]);
    const [, port] = await model.says(/127.0.0.1:(\d+)/);

    const { exitCode, stderr } = await echelon(['serve', '--port', port]);
    model.kill();

    expect({ exitCode, stderr }).toEqual({
      exitCode: 2,
      stderr: `error: Port ${port} is in use. Choose another with --port.`,
    });
    expect((await model).exitCode).toBe(0);
    expect(processesIn(home)).toEqual([]);
  });
});

describe('demo', () => {
  const { home, tmp, dataDir, echelon } = person();
  const slow = join(home, 'slow.json');
  const scenario = { prompt: 'Wait.', latencyMs: { refine: 60_000 }, ...ONE_LEAF };
  writeFiles(home, { 'slow.json': JSON.stringify(scenario) });

  it("delivers the bundled scenario, using nothing of the person's own set-up", async () => {
    await script(ONE_LEAF);
    const nowhere = `127.0.0.1:${await freePort()}`;

    const { exitCode, stdout, stderr } = await echelon(['demo', '--json'], {
      ECHELON_URL: `http://${nowhere}`,
      DATABASE_URL: `postgres://${nowhere}/mine`,
      REDIS_URL: `redis://${nowhere}`,
    });

    expect(exitCode).toBe(0);
    const run = JSON.parse(stdout);
    expect(git(run.repo, 'rev-parse', run.branch).trim()).toBe(run.commit);
    expect(stderr).toMatch(/no money was spent[^]*export ANTHROPIC_API_KEY[^]*echelon\S* run /);
    expect(mock.calls).toEqual([]);
    expect(existsSync(dataDir)).toBe(false);
    expect(processesIn(tmp)).toEqual([]);
  });

  it('leaves nothing behind after Ctrl-C', async () => {
    const demosIn = () => readdirSync(tmp).filter((name) => name.startsWith('echelon-demo'));
    const before = demosIn();
    const demo = echelon(['demo', '--scenario', slow]);
    await demo.says(/refining/);

    demo.kill('SIGINT');

    expect((await demo).exitCode).toBe(130);
    expect(processesIn(tmp)).toEqual([]);
    expect(demosIn()).toEqual(before);
  });

  // The sandbox of macOS needs no program that could be taken off the PATH.
  const onLinux = process.platform === 'linux' ? it : it.skip;
  onLinux('goes without a sandbox only for the bundled scenario', async () => {
    const bare = { PATH: tempDir(), ECHELON_SANDBOX: '' };
    symlinkSync(which.sync('git'), join(bare.PATH, 'git'));

    const own = await echelon(['demo', '--scenario', slow], bare);
    expect(own.exitCode).toBe(2);
    expect(own.stderr).toMatch(/^error: .*sandbox/m);

    const bundled = echelon(['demo'], bare);
    await bundled.says(/this demo runs without one/);
    bundled.kill('SIGINT');
    expect((await bundled).exitCode).toBe(130);
    expect(processesIn(tmp)).toEqual([]);
  });
});
