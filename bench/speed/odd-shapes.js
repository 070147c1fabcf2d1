// Runs in shapes other than a grid, at the usual size and at ten times that.
import { cpuText, millisecondsOf, ms } from './figures.js';
import { Rig } from './rig.js';
import { bigDiff, chain, flat, grid, longTalk, manyFiles } from './shapes.js';

const timeOf = (scenario, files) => async (rig) => {
  await rig.script(scenario);
  const { seconds, cpu } = await rig.run({ repo: await rig.repository(files) });
  return { tookMs: seconds * 1000, cpu };
};

/** From an edit of the first leaf's brief until the branch has been delivered again. */
const cascade = (chunks) => async (rig) => {
  const scenario = grid(chunks, 8);
  const [first, ...rest] = scenario.root.children;
  first.children[0].revised = { attempts: [{ write: { 'c0/l0.txt': 'again\n' } }] };
  for (const chunk of rest) chunk.dependsOn = [first.key];
  await rig.script(scenario);
  const { id } = (await rig.run()).view;
  const edit = { nodeId: 'root/c0/l0', version: 1, field: 'brief', value: 'Write it again.' };
  return {
    tookMs: await millisecondsOf(() => rig.client.edit(id, edit).then(() => rig.finished(id))),
  };
};

const SHAPES = [
  ['A chain of N leaves', 16, (size) => timeOf(chain(size))],
  ['One chunk of N leaves', 25, (size) => timeOf(flat(size))],
  ['One leaf of N turns', 14, (size) => timeOf(longTalk(size))],
  ['One leaf that adds N files', 200, (size) => timeOf(bigDiff(size))],
  ['16 leaves in a repository of N files', 2000, (size) => timeOf(grid(4, 4), manyFiles(size))],
  ['An edit that N leaves are downstream of', 24, (size) => cascade(1 + size / 8)],
];

export async function* shapes(options) {
  for (const [name, usual, measureOf] of SHAPES.filter(([name]) => name.includes(options.only))) {
    const [small, large] = await Rig.serving(options, grid(2, 2), async (rig) => {
      // So that neither pays for the first run of a process.
      await rig.run();
      return [await measureOf(usual)(rig), await measureOf(10 * usual)(rig)];
    });
    yield [
      name,
      `${ms(small.tookMs)} at ${usual}, ${ms(large.tookMs)} at ${10 * usual}`,
      large.cpu && cpuText(large.cpu),
    ];
  }
}
