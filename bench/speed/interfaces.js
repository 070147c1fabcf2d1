// What a person or an agent waits for when they look at runs, through each interface.
import { Client as Agent } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { median, millisecondsOf, ms, repeated } from './figures.js';
import { BIN, Rig } from './rig.js';
import { bigDiff, grid, longTalk } from './shapes.js';

const SIZES = [
  { runs: 10, side: 4, turns: 14, files: 200 },
  { runs: 10_000, side: 16, turns: 140, files: 2000 },
];

export async function* interfaces(options) {
  for (const size of SIZES) {
    yield* await Rig.serving(options, grid(1, 1), async (rig) => {
      const ids = await storedRuns(rig, size);
      const env = { ...rig.env, ECHELON_URL: rig.url };
      const agent = new Agent({ name: 'bench', version: '1' });
      await agent.connect(
        new StdioClientTransport({ command: process.execPath, args: [BIN, 'mcp'], env }),
      );
      const cli =
        (...args) =>
        () =>
          rig.echelon(args, env);
      const mcp = (name, input) => async () => {
        const { isError, content } = await agent.callTool({ name, arguments: input });
        if (isError) throw new Error(content[0].text);
      };
      const rows = [];
      for (const [name, ways] of readings(rig.client, cli, mcp, ids, size)) {
        const times = [];
        for (const [way, read] of Object.entries(ways)) {
          times.push(`${way} ${ms(median(await repeated(5, () => millisecondsOf(read))))}`);
        }
        rows.push([name, times.join(', ')]);
      }
      await agent.close();
      return rows;
    });
  }
}

function readings(client, cli, mcp, { tree, talk, diff }, { runs, side, turns, files }) {
  const transcript = async () => {
    for (const { name } of await client.conversations(talk, 'root/l0')) {
      for (let next = 0; next !== null;) ({ next } = await client.transcript(talk, name, next));
    }
  };
  const socket = () => client.follow(tree, () => undefined);
  return [
    [
      `List, of ${runs} runs`,
      { HTTP: () => client.list(), CLI: cli('list'), MCP: mcp('list', {}) },
    ],
    [
      `What needs a person, of ${runs} runs`,
      {
        HTTP: () => client.list(null, ['waiting']),
        CLI: cli('status'),
        MCP: mcp('needs_person', {}),
      },
    ],
    [
      `A run of ${side ** 2} leaves`,
      {
        HTTP: () => client.get(tree),
        socket,
        CLI: cli('status', tree),
        MCP: mcp('status', { run: tree }),
      },
    ],
    [`A transcript of ${turns} turns`, { HTTP: transcript, CLI: cli('logs', talk, 'root/l0') }],
    [
      `A diff of ${files} files`,
      { HTTP: () => client.diff(diff), CLI: cli('diff', diff), MCP: mcp('diff', { run: diff }) },
    ],
  ];
}

async function storedRuns(rig, { runs, side, turns, files }) {
  // Copies of one real run, with its events, under new ids.
  const { id } = (await rig.run()).view;
  await rig.postgres.rows(
    `WITH ids AS (SELECT gen_random_uuid() AS id FROM generate_series(1, $2)), copied AS (
       INSERT INTO runs (id, seq, status, summary, request_hash)
       SELECT ids.id, seq, status, replace(summary::text, $3, ids.id::text)::json, request_hash
       FROM ids, runs WHERE runs.id = $1
     ), funded AS (INSERT INTO budgets (run_id) TABLE ids)
     INSERT INTO events SELECT id, seq, replace(event::text, $3, id::text)::json
     FROM ids, events WHERE run_id = $1`,
    [id, runs - 4, id],
  );
  const ids = {};
  const shapes = { tree: grid(side, side), talk: longTalk(turns), diff: bigDiff(files) };
  for (const [name, scenario] of Object.entries(shapes)) {
    await rig.script(scenario);
    ids[name] = (await rig.run()).view.id;
  }
  return ids;
}
