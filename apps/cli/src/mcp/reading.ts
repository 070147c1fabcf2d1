// The tools that spend nothing and decide nothing.
import type { RunUpdate } from '@echelon/client';
import { ROOT, type RunView, UNFINISHED } from '@echelon/domain';
import type { CallToolResult, McpServer } from '@modelcontextprotocol/server';
import * as z from 'zod';
import { ifNoNode, nodeIdOf, readRun } from '../lookup';
import type { Connection } from '../stack/connect';
import { diffstat, PATCH_IS_CUT, patchText } from '../view/patch';
import { unpainted } from '../view/text';
import type { Gateway } from './gateway';
import { resultOf } from './result';
import { type Brief, briefOf, briefSchema, standingOf, standingSchema } from './standing';

/** Clients give up on a call after a minute. */
const MAX_WAIT_S = 50;
/** Clients cut a result at some 25,000 tokens. */
const PAGE_CHARS = 40_000;
const MAX_RUNS = 20;

const annotations = { readOnlyHint: true };
const run = z.string().min(1).describe("The run's id.");
const runsSchema = z.object({ runs: z.array(briefSchema), hasMore: z.boolean() });

export function addStatus(server: McpServer, gateway: Gateway): void {
  const inputSchema = z.strictObject({
    run,
    waitSeconds: z
      .number()
      .min(0)
      .default(0)
      .describe(`Returns early if it ends or needs a person. It waits ${MAX_WAIT_S} at most.`),
  });
  const description = 'How a run stands: its progress, cost, branch, caveats, and what to do next.';
  server.registerTool(
    'status',
    { title: 'Read a run', description, inputSchema, outputSchema: standingSchema, annotations },
    ({ run: id, waitSeconds }, { mcpReq: { signal } }) =>
      gateway.use(signal, async (connection) => {
        const present = await readRun(connection, id, signal);
        const waitMs = Math.ceil(1000 * Math.min(waitSeconds, MAX_WAIT_S));
        const view = waitMs > 0 ? await awaitNews(connection, present, waitMs, signal) : present;
        return resultOf(standingOf(view, connection.hint));
      }),
  );
}

export function addDiff(server: McpServer, gateway: Gateway): void {
  const inputSchema = z.strictObject({
    run,
    node: z.string().min(1).default(ROOT).describe("A node's id, for its change alone."),
    page: z.int().min(1).default(1),
  });
  const description = 'What a run has changed so far, as a unified diff, in pages.';
  server.registerTool(
    'diff',
    { title: "Read a run's diff", description, inputSchema, annotations },
    ({ run: id, node, page }, { mcpReq: { signal } }) =>
      gateway.use(signal, async (connection) => {
        const view = await readRun(connection, id, signal);
        const diff = await connection.client
          .diff(view.id, nodeIdOf(view, node))
          .catch(ifNoNode(view, node));
        const parts = [diffstat(diff.stat, unpainted), patchText(diff, unpainted)];
        return pageOf([...parts, ...(diff.truncated ? [PATCH_IS_CUT] : [])].join('\n\n'), page);
      }),
  );
}

export function addLists(server: McpServer, gateway: Gateway): void {
  const add = (
    name: string,
    description: string,
    statuses: RunView['status'][],
    keeps: (run: Brief) => boolean,
  ): void => {
    server.registerTool(
      name,
      { description, outputSchema: runsSchema, annotations },
      ({ mcpReq }) =>
        gateway.use(mcpReq.signal, async ({ client, hint }) => {
          const runs: Brief[] = [];
          for await (const summary of client.allRuns(statuses)) {
            const brief = briefOf(summary, hint);
            if (keeps(brief) && runs.push(brief) > MAX_RUNS) break;
          }
          return resultOf({ runs: runs.slice(0, MAX_RUNS), hasMore: runs.length > MAX_RUNS });
        }),
    );
  };
  add(
    'needs_person',
    'The runs that wait for a person: questions, approvals, stuck work and spent budgets. You cannot answer these.',
    UNFINISHED,
    ({ needsPerson, status }) => needsPerson.length > 0 || status === 'paused',
  );
  add('list', 'The latest runs, newest first.', [], () => true);
}

/** The run once it has stopped running or has a new item for a person, or when the time is up. */
async function awaitNews(
  { client }: Connection,
  present: RunView,
  waitMs: number,
  signal: AbortSignal,
): Promise<RunView> {
  if (present.status !== 'running') return present;
  const timeUp = AbortSignal.timeout(waitMs);
  const known = new Set(present.attention.map(({ id }) => id));
  const until = ({ view }: RunUpdate): boolean =>
    view.status !== 'running' || view.attention.some(({ id }) => !known.has(id));
  try {
    const options = { until, signal: AbortSignal.any([signal, timeUp]) };
    return (await client.follow(present.id, () => undefined, options)).view;
  } catch (error) {
    if (!timeUp.aborted) throw error;
    return client.get(present.id);
  }
}

function pageOf(text: string, page: number): CallToolResult {
  const pages = Math.ceil(text.length / PAGE_CHARS);
  if (page > pages) throw new Error(`There is no page ${page}. The last is ${pages}.`);
  // A page starts on a line, unless the line is far too long for that.
  const startOf = (index: number): number => {
    const at = index * PAGE_CHARS;
    const line = text.lastIndexOf('\n', at) + 1;
    return at < text.length && at - line < PAGE_CHARS / 10 ? Math.min(line, at) : at;
  };
  const texts = [text.slice(startOf(page - 1), startOf(page)).toWellFormed()];
  if (pages > 1) texts.push(`Page ${page} of ${pages}.`);
  return { content: texts.map((each) => ({ type: 'text', text: each })) };
}
