import { spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '@echelon/testing';
import { afterAll, describe, expect, it } from '@jest/globals';
import { withLauncher } from '../../test/launcher';
import { isolatedGit } from './environment';

const dir = mkdtempSync(join(tmpdir(), 'echelon-git-'));
afterAll(() => rmSync(dir, { recursive: true }));

const doing = (script) => isolatedGit().withConfig([['alias.do', `!${script}`]]);

describe('git, started here', () => {
  behavesWell();
});

describe('git, started by a launcher', () => {
  withLauncher();
  behavesWell();

  it('fails what a lost launcher ran, as no refusal by git, ends it, and starts another', async () => {
    const launcherOf = async () => Number(await doing('ps -o ppid= -p $PPID').line(['do']));
    const launcher = await launcherOf();
    expect(launcher).not.toBe(process.pid);
    const output = doing('echo $$; exec sleep 600').stream(['do']);
    const orphan = `${(await output.next()).value}`.trim();

    process.kill(launcher, 'SIGKILL');

    await expect(output.next()).rejects.toMatchObject({
      name: 'Error',
      message: expect.stringContaining('was lost (SIGKILL)'),
    });
    const isRunning = () =>
      /^[^Z]/.test(spawnSync('ps', ['-o', 'stat=', '-p', orphan], { encoding: 'utf8' }).stdout);
    await until(() => !isRunning(), 'its program to end');
    expect([process.pid, launcher]).not.toContain(await launcherOf());
  });
});

function behavesWell() {
  it('ends a git that hangs, with what it started', async () => {
    await expect(doing('sleep 600').bytes(['do'], { timeoutMs: 200 })).rejects.toThrow(
      'no answer within 0.2 s',
    );
  });

  it('reports the failure of its input, not a result made from half of it', async () => {
    async function* input() {
      yield Buffer.from('half');
      throw new Error('The store went away');
    }
    await expect(
      isolatedGit().bytes(['hash-object', '--stdin'], { input: input() }),
    ).rejects.toThrow('The store went away');
  });

  it('carries megabytes both ways for several at once, byte for byte', async () => {
    const inputs = [0, 1, 700_000, 3_000_000].map((size) => randomBytes(size));
    async function* inPieces(bytes) {
      for (let at = 0; at < bytes.length; at += 50_000) yield bytes.subarray(at, at + 50_000);
    }
    const outputs = await Promise.all(
      inputs.map((input) => doing('cat').bytes(['do'], { input: inPieces(input) })),
    );
    expect(outputs.map((output, n) => output.equals(inputs[n]))).toEqual([true, true, true, true]);
  });

  it('holds up a git whose output is not read, and no other, and ends it when left', async () => {
    const done = join(dir, randomBytes(4).toString('hex'));
    const output = doing(`head -c 4000000 /dev/zero && touch ${done}`).stream(['do']);
    await output.next();

    expect(await isolatedGit().line(['version'])).toMatch(/^git version/);
    await sleep(200);
    await output.return();

    expect(existsSync(done)).toBe(false);
  });

  it('lets go of an input that git ends without reading', async () => {
    const released = Promise.withResolvers();
    async function* input() {
      try {
        for (;;) yield Buffer.alloc(65_536);
      } finally {
        released.resolve(true);
      }
    }
    await expect(doing('echo No >&2; false').bytes(['do'], { input: input() })).rejects.toThrow(
      'git do failed: No',
    );
    expect(await released.promise).toBe(true);
  });

  it('fails alone on an argument that no program can be given', async () => {
    const [other, bad] = [isolatedGit().line(['version']), isolatedGit().line(['a\0b'])];
    await expect(bad).rejects.toThrow('null bytes');
    expect(await other).toMatch(/^git version/);
  });

  it.each([
    ['fatal: write error: No space left on device', 'HindranceError'],
    ["fatal: sha1 file 'index.lock' write error. Out of diskspace", 'HindranceError'],
    ['remote: fatal: write error: No space left on device', 'GitError'],
  ])('takes "%s" for a %s', async (said, name) => {
    await expect(doing(`echo "${said}" >&2; false`).bytes(['do'])).rejects.toMatchObject({ name });
  });

  it('says so when git is not installed', async () => {
    await expect(isolatedGit().with({ PATH: '/nowhere' }).bytes(['version'])).rejects.toThrow(
      'Install git',
    );
  });
}
