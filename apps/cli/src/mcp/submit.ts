import { DEFAULT_USD, runInputSchema, type RunView, UNFINISHED } from '@echelon/domain';
import type { CallToolResult, McpServer } from '@modelcontextprotocol/server';
import * as z from 'zod';
import { locate, submitRun } from '../remote/submit';
import type { Connection } from '../stack/connect';
import type { Gateway } from './gateway';
import { resultOf } from './result';
import { standingOf, standingSchema } from './standing';

const DESCRIPTION = `Hands a coding task to Echelon, which plans it, writes it in parallel, checks and \
reviews it, and leaves one new git branch. It spends real money, up to the budget, and takes minutes \
to hours. It starts from the last commit: uncommitted edits are not included, and the checkout is \
never changed. It returns at once; follow it with \`status\`.`;

export interface Terms {
  repo: string;
  /** The most that the agent may give one run. */
  budgetUsd?: number;
}

export function addSubmit(server: McpServer, gateway: Gateway, terms: Terms): void {
  const mostUsd = terms.budgetUsd ?? DEFAULT_USD;
  const tooMuch = `The most is ${mostUsd}. Only a person can allow more, with echelon mcp --budget-usd`;
  const { prompt, ref, priority, approvePlan, approvalPolicy } = runInputSchema.shape;
  const inputSchema = z.strictObject({
    prompt: prompt.describe('What to build and how to tell that it is done. Echelon sees no more.'),
    repo: z.string().min(1).optional().describe(`A path or a git URL. Default: ${terms.repo}`),
    budgetUsd: z.number().positive().max(mostUsd, tooMuch).optional().describe('A hard limit.'),
    ...{ ref, priority, approvalPolicy },
    approvePlan: approvePlan.describe('The plan waits for a person before anything is written.'),
  });
  const once = repeatGuard();

  server.registerTool(
    'submit',
    {
      title: 'Submit a run',
      description: DESCRIPTION,
      inputSchema,
      outputSchema: standingSchema,
      annotations: { readOnlyHint: false, destructiveHint: false },
    },
    ({ repo = terms.repo, budgetUsd = terms.budgetUsd, ...rest }, { mcpReq }) => {
      const input = { ...rest, budgetUsd, repo: locate(repo) };
      const submit = async (connection: Connection): Promise<CallToolResult> => {
        const run = await once(JSON.stringify(input), connection, () =>
          submitRun(connection, input),
        );
        return resultOf(standingOf(run, connection.hint));
      };
      return gateway.use(mcpReq.signal, submit, { needsKey: true });
    },
  );
}

type Guard = (
  request: string,
  connection: Connection,
  submit: () => Promise<RunView>,
) => Promise<RunView>;

/** An agent whose call timed out asks again. While the first run lasts, it gets that one. */
function repeatGuard(): Guard {
  const latest = new Map<string, Promise<RunView | null>>();
  return (request, { client }, submit) => {
    const before = latest.get(request) ?? Promise.resolve(null);
    const run = before.then(async (earlier) => {
      const now = earlier && (await client.get(earlier.id));
      return now && UNFINISHED.includes(now.status) ? now : submit();
    });
    latest.set(
      request,
      run.catch(() => before),
    );
    return run;
  };
}
