// What an operator waits for. Pruning comes last, since it leaves no run.
import { join } from 'node:path';
import { timePress } from './browser.js';
import { millisecondsOf } from './figures.js';
import { manyFiles, times } from './shapes.js';
import { storeRuns } from './stored-runs.js';

export async function* upkeep(rig, { timed, cli, page }, { runs, side, files }) {
  const { client } = rig;
  const priorities = times(side ** 2 / 4, (n) => ({ id: `p${n}`, description: `Aim ${n}` }));
  yield [
    `Ranking ${priorities.length} priorities`,
    {
      HTTP: timed(() => client.board.setPriorities(priorities.reverse())),
      CLI: async () =>
        cli('priorities', 'move', (await client.board.priorities()).at(-1).id, '1')(),
      page: page('/board', '.priority', async (tab) => {
        const [, { id }] = await client.board.priorities();
        return timePress(tab, `Move ${id} up`, `.priority:first-child[aria-label=${id}]`);
      }),
    },
  ];
  let tokens = 0;
  yield [
    `Making a token, with ${runs} runs`,
    {
      HTTP: timed(() => client.access.createToken({ name: `t${++tokens}`, scope: 'read' })),
      CLI: () => cli('token', 'create', `t${++tokens}`)(),
    },
  ];
  const init = async () =>
    cli(
      'init',
      '--repo',
      await rig.repository({ 'package.json': '{}', ...manyFiles(files * 10) }),
    )();
  yield [`Writing a project file, among ${files * 10} files`, { CLI: init }, 1];
  const beat = async (tab) => {
    const [{ number }] = await client.board.beats(1);
    return timePress(tab, 'Beat now', `[aria-label="Beat ${number + 1}"]`);
  };
  yield [
    `A beat, with ${runs} runs`,
    {
      HTTP: timed(() => client.board.beat()),
      CLI: cli('beat'),
      page: page('/board', '.priority', beat),
    },
  ];
  yield [`Checking the machine, with ${runs} runs`, { CLI: timed(() => rig.echelon(['doctor'])) }];

  const folder = join(rig.dir, 'backup');
  yield [`Backing up ${runs} runs`, { CLI: timed(() => rig.echelon(['backup', folder])) }, 1];
  await rig.postgres.rows('CREATE DATABASE restored');
  const DATABASE_URL = new URL('/restored', rig.postgres.url).href;
  yield [
    `Restoring ${runs} runs`,
    { CLI: timed(() => rig.echelon(['restore', folder], { DATABASE_URL })) },
    1,
  ];
  const pruneAndRefill = async () => {
    const tookMs = await millisecondsOf(() => client.operations.prune({ olderThanDays: 0 }));
    await storeRuns(rig, runs);
    return tookMs;
  };
  yield [
    `Pruning ${runs} runs`,
    { HTTP: pruneAndRefill, CLI: cli('prune', '--older-than', '0') },
    1,
  ];
}
