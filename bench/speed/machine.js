// What a person or a step waits for before any work begins.
import { appendFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fromSource } from '../support/bundle.js';
import { median, millisecondsOf, ms, repeated } from './figures.js';
import { end, Rig } from './rig.js';
import { manyFiles } from './shapes.js';

export async function* start(options) {
  yield* await Rig.bare(options, async (rig) => {
    const isHealthy = async () => (await fetch(`${rig.url}/healthz`).catch(() => null))?.ok;
    const serve = async () => {
      // With its private database, which starts and stops with it.
      const args = ['serve', '--port', `${rig.port}`, '--data-dir', 'data'];
      const server = rig.echelon(args, { DATABASE_URL: undefined });
      const tookMs = await millisecondsOf(async () => {
        while (!(await isHealthy())) await Promise.race([server, sleep(10)]);
      });
      await end(server);
      return tookMs;
    };
    const [first, ...warm] = await repeated(6, serve);
    const help = await repeated(11, () => millisecondsOf(() => rig.echelon(['--help'])));
    return [
      ['`echelon serve` to healthy', `${ms(median(warm))} warm, ${ms(first)} the first time`],
      ['`echelon --help`', ms(median(help))],
    ];
  });
}

/** No route shows this alone, so it drives the library that workers use. */
export async function* workspace(options) {
  const { MemoryStore, Repositories, Workspaces } = await fromSource(`
    export { Repositories, Workspaces } from './libs/workspace/src';
    export { MemoryStore } from './libs/workspace/test/git/memory-store';`);
  yield await Rig.bare(options, async (rig) => {
    const files = manyFiles(20_000);
    const on = { dir: join(rig.dir, 'work'), store: new MemoryStore() };
    const { base } = await new Repositories(on).import({ repo: await rig.repository(files) });
    const workspaces = new Workspaces(on);
    // Each step finds the edits of the one before, and leaves its own.
    const step = async (restMs) => {
      await sleep(restMs);
      let opened;
      const tookMs = await millisecondsOf(
        async () => (opened = await workspaces.open({ base, changes: [] })),
      );
      for (const path of [...Object.keys(files).slice(0, 10), 'untracked.txt']) {
        await appendFile(join(opened.dir, path), 'edited\n');
      }
      await opened.release();
      return tookMs;
    };
    const first = await step(0);
    const rested = median(await repeated(9, () => step(500)));
    const atOnce = median(await repeated(9, () => step(0)));
    await workspaces.close();
    return [
      'A pooled workspace of 20,000 files',
      `${ms(rested)}; ${ms(atOnce)} if it was released that moment; ${ms(first)} for a new one`,
    ];
  });
}
