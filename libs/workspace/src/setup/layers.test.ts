import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { uptime } from 'node:os';
import { join } from 'node:path';
import { describeWith, tempDir } from '@echelon/testing';
import { describe, expect, it } from '@jest/globals';
import { contents, write } from '../../test/git/world';
import { run, useProjects } from '../../test/project-rig';
import { Workspaces } from '../git';
import { claimProcessFolder } from '../process-folder';
import { showsReads } from './inputs';
import { Layers } from './layers';

const rig = useProjects();
const { world } = rig;
const seesReads = await showsReads(tempDir());
const STAMP = 'echo $RANDOM$RANDOM$RANDOM > stamp';
const SECRET = 'made-up-0123456789';

async function restart(options = {}) {
  await world.a.close();
  world.a = new Workspaces({ dir: world.path('a'), store: world.store });
  await rig.start(options);
}

describeWith(['sandbox'], 'after a restart, the setup cache', () => {
  const outputOf = async (start, setup, brought, command = 'cat stamp') =>
    (await run(await rig.open(start, { setup }, brought), command)).output;
  const dotenv = (value) => ({
    files: [{ path: 'conf/.env', base64: btoa(`KEY=${value}`), isExecutable: false }],
    secrets: [{ name: 'KEY', value }],
  });

  it('runs nothing again, and leads paths into the new workspace', async () => {
    const { start } = await world.imported({ a: '' });
    const setup = [STAMP, 'pwd > path'];
    const before = await outputOf(start, setup);

    await restart();

    expect(await outputOf(start, setup, {}, 'test $(cat path) = $PWD && cat stamp')).toBe(before);
  });

  it('runs setup again once a toolchain has changed', async () => {
    const { start } = await world.imported({ a: '' });
    const before = await outputOf(start, [STAMP]);

    const bin = tempDir();
    fs.writeFileSync(join(bin, 'rustc'), '', { mode: 0o755 });
    process.env.PATH = `${bin}:${process.env.PATH}`;
    await restart();

    expect(await outputOf(start, [STAMP])).not.toBe(before);
  });

  it('has what was made beside a brought file that was not read, but not the file', async () => {
    const { start } = await world.imported({ a: '' });
    const before = await outputOf(start, [STAMP], dotenv(SECRET));

    await restart();

    expect(JSON.stringify(contents(world.path('a')))).not.toContain(SECRET);
    const after = await outputOf(
      start,
      [STAMP],
      dotenv('another-one'),
      'grep -q another conf/.env && cat stamp',
    );
    expect(after === before).toBe(seesReads);
  });

  it.each([
    ['read a brought file', ['gzip < conf/.env > packed', STAMP], dotenv],
    ['linked to a brought file', [`ln conf/.env linked; ${STAMP}`], dotenv],
    ['moved a brought file', [`mv conf moved; ${STAMP}`], dotenv],
    [
      'had a secret variable',
      [STAMP],
      (value) => ({ variables: { KEY: value }, secrets: [{ name: 'KEY', value }] }),
    ],
  ])('has nothing from a command that %s', async (_, setup, bring) => {
    const { start } = await world.imported({ a: '' });
    const first = await outputOf(start, setup, bring(SECRET));
    expect(await outputOf(start, setup, bring(SECRET))).toBe(first);
    expect(await outputOf(start, setup, bring('another-one'))).not.toBe(first);

    await restart();

    expect(contents(world.path('a'))).toEqual({});
  });
});

describe('layers that two processes share', () => {
  const processWith = async (maxBytes) =>
    new Layers((await claimProcessFolder(world.path('shared'))).path, maxBytes);
  const add = (layers, recipe, during = () => undefined) =>
    layers.add(recipe, async (dir) => {
      write(dir, { made: recipe });
      await during();
      return { listing: new Map(), inputs: null, outputs: { dir, bytes: 1000 }, secrets: null };
    });
  const names = () => fs.readdirSync(world.path('shared/setups'));
  const recipes = () => names().map((name) => name.split('-')[0]);

  it('show only once they are whole', async () => {
    const [maker, other] = [await processWith(1e9), await processWith(1e9)];
    let midway;

    await add(maker, 'aa', async () => (midway = await other.madeBy('aa')));

    expect([midway.length, (await other.madeBy('aa')).length]).toEqual([0, 1]);
  });

  it('are not evicted under a reader, and take no reader once they are', async () => {
    const [reader, evictor] = [await processWith(1e9), await processWith(0)];
    const held = await add(reader, 'aa');
    const [seen] = await reader.madeBy('aa');

    await (await add(evictor, 'bb')).release();
    expect(recipes()).toEqual(['aa']);

    await held.release();
    await (await add(evictor, 'bb')).release();
    expect([recipes(), await reader.hold(seen)]).toEqual([[], null]);
  });

  it('are evicted after their reader or their evictor was killed', async () => {
    const layers = await processWith(1500);
    const [read, halfEvicted] = [await add(layers, 'aa'), await add(layers, 'bb')];
    const holds = join(read.outputs.dir, '../holds');
    const [mark] = fs.readdirSync(holds);
    const dead = mark.replace(/-\d+-/, `-${spawnSync('true').pid}-`);
    fs.mkdirSync(world.path('shared', dead.split('.')[0]));
    fs.renameSync(join(holds, mark), join(holds, dead));
    fs.utimesSync(holds, 1, 1);
    fs.rmSync(join(halfEvicted.outputs.dir, '../holds'), { recursive: true });

    await (await add(layers, 'cc')).release();

    expect(recipes()).toEqual(['cc']);
  });

  it.each([
    ['a week ago', () => Date.now() - 8 * 86_400_000, 3600],
    ['just before the machine went down', () => Date.now() - (uptime() + 60) * 1000, 5],
  ])('are not used if they were made %s', async (_, when, usedAfterSeconds) => {
    const layers = await processWith(1e9);
    await (await add(layers, 'aa')).release();
    const [name] = names();
    const madeAt = Math.round(when());
    const aged = world.path('shared/setups', name.replace(/-\d+-/, `-${madeAt}-`));
    fs.renameSync(world.path('shared/setups', name), aged);
    fs.utimesSync(join(aged, 'holds'), 0, madeAt / 1000 + usedAfterSeconds);

    expect(await layers.madeBy('aa')).toEqual([]);
  });
});
