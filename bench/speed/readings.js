// What a person or an agent waits for when they look at runs.
import { DRAWN } from './browser.js';
import { bigDiff, grid, longTalk } from './shapes.js';

export async function* readings(rig, { timed, cli, mcp, page }, { runs, side, turns, files }) {
  const { client } = rig;
  const finished = async (scenario) => {
    await rig.script(scenario);
    return (await rig.run()).view.id;
  };

  yield [
    `List, of ${runs} runs`,
    {
      HTTP: timed(() => client.list()),
      CLI: cli('list'),
      MCP: mcp('list'),
      page: page('/', 'main a[href^="/runs/"]'),
    },
  ];
  yield [
    `What needs a person, of ${runs} runs`,
    {
      HTTP: timed(() => client.list(null, ['waiting'])),
      CLI: cli('status'),
      MCP: mcp('needs_person'),
    },
  ];
  for (const [name, read] of [
    ['board', () => client.board.get()],
    ['workers', () => client.fleet.get()],
    ['self-audit', () => client.selfAudit.scores()],
  ]) {
    yield [
      `The ${name}, with ${runs} runs`,
      { HTTP: timed(read), CLI: cli(name), page: page(`/${name}`, 'main :is(.sections, .pair)') },
    ];
  }

  const tree = await finished(grid(side, side));
  const leaves = `${side ** 2} leaves`;
  const view = (name, drawn = DRAWN[name]) => page(`/runs/${tree}/${name}`, drawn);
  yield [
    `A run of ${leaves}`,
    {
      HTTP: timed(() => client.get(tree)),
      socket: timed(() => client.follow(tree, () => undefined)),
      CLI: cli('status', tree),
      MCP: mcp('status', { run: tree }),
      page: view('tree'),
    },
  ];
  yield [
    `The plan of ${leaves}`,
    {
      HTTP: timed(() => client.nodes(tree)),
      CLI: cli('show', tree),
      page: view('graph'),
    },
  ];
  yield [
    `The timeline of ${leaves}`,
    {
      HTTP: timed(() => client.allEvents(tree)),
      CLI: cli('timeline', tree),
      page: view('timeline'),
    },
  ];
  const slideshow = async () => {
    const response = await fetch((await client.previews(tree))[0].url);
    if (!response.ok) throw new Error(`The slideshow gave ${response.status}.`);
    await response.text();
  };
  // A clone of the base alone, which has yet to get the branch.
  const fetching = async () =>
    cli('fetch', tree, '--repo', await rig.clone((await client.get(tree)).repo))();
  yield [
    `The previews of ${leaves}`,
    { HTTP: timed(slideshow), CLI: cli('preview', tree), page: view('previews', 'iframe') },
  ];
  yield [
    `The result of ${leaves}, and its bundle`,
    {
      HTTP: timed(() => client.bundle(tree)),
      CLI: fetching,
      page: view('result', 'main .card'),
    },
  ];

  const talk = await finished(longTalk(turns));
  const transcript = async () => {
    for (const { name } of await client.conversations(talk, 'root/l0')) {
      for (let next = 0; next !== null;) ({ next } = await client.transcript(talk, name, next));
    }
  };
  yield [
    `A transcript of ${turns} turns`,
    {
      HTTP: timed(transcript),
      CLI: cli('logs', talk, 'root/l0'),
      page: page(`/runs/${talk}/tree?node=root/l0&tab=transcript`, '.turn'),
    },
  ];

  const diff = await finished(bigDiff(files));
  yield [
    `A diff of ${files} files`,
    {
      HTTP: timed(() => client.diff(diff)),
      CLI: cli('diff', diff),
      MCP: mcp('diff', { run: diff }),
      page: page(`/runs/${diff}/changes`, '.file .diff-line'),
    },
  ];
}
