import { UnreachableError } from '@echelon/client';
import { messageOf, type RunView } from '@echelon/domain';
import { canAsk } from './ask/can-ask';
import { EXIT, type ExitCode } from './exit';
import { fetchBranches, hasBranches } from './remote/fetch-branches';
import { uploadedFrom } from './remote/uploads';
import { showProgress } from './show-progress';
import { Interrupted, unlessAborted } from './signals';
import { type Connection, isOnBackgroundStack } from './stack/connect';
import { stepsFor } from './steps-for';
import { commands } from './view/hint';
import { print, printJson, tell } from './view/output';
import { pageFor } from './view/page';
import { planText } from './view/plan';
import { report } from './view/report';
import { oneLine, paintFor } from './view/text';

const EXIT_CODES: Record<RunView['status'], ExitCode> = {
  succeeded: EXIT.ok,
  failed: EXIT.failed,
  cancelled: EXIT.failed,
  waiting: EXIT.needsPerson,
  paused: EXIT.needsPerson,
  running: EXIT.needsPerson,
};

interface Manner {
  mayAsk?: boolean;
  /** Prints the plan once it waits for approval, and does not ask about it. */
  stopsAtPlan?: boolean;
}

/** Follows a run, asking what it needs to know, then says how it stands and what to type next. */
export async function followAndReport(
  connection: Connection,
  start: RunView,
  signal: AbortSignal,
  asJson = false,
  { mayAsk = canAsk(asJson), stopsAtPlan = false }: Manner = {},
): Promise<ExitCode> {
  const { client, hint } = connection;
  const { id } = start;
  const askOn = mayAsk ? connection : undefined;
  const last = await showProgress(client, start, signal, { hint, askOn, stopsAtPlan }).catch(
    (error: unknown) => {
      if (error instanceof Interrupted) {
        tell(
          `\nNo longer following. The run goes on, and keeps any question for you.\n` +
            `  Come back:  ${hint('watch', id)}\n  Cancel it:  ${hint('cancel', id)}`,
        );
      }
      if (!(error instanceof UnreachableError)) throw error;
      throw new Error(`${error.message} The run is kept. To pick it up:\n  ${hint('watch', id)}`);
    },
  );

  const fetched = await fetchUpload(connection, last, signal);
  const view = fetched ?? last;
  const poll = view.attention.find((item) => mayAsk && item.kind === 'poll');
  const rest = { ...view, attention: view.attention.filter((item) => item !== poll) };
  const steps = await stepsFor(connection, { ...rest, isLocal: view.isLocal || fetched !== null });
  if (stopsAtPlan && view.attention.some(({ kind }) => kind === 'plan')) {
    const page = pageFor(asJson ? process.stderr : process.stdout);
    steps.unshift(planText(view, await client.nodes(id), page));
  }
  const code = conclude(view, steps, asJson);
  if (isOnBackgroundStack(connection)) {
    tell(`\n${commands('To open it in the dashboard later:', [hint('dashboard', id)])}`);
  }
  if (poll?.kind === 'poll') await (await import('./ask/poll')).askPoll(client, id, poll, signal);
  return code;
}

/** Prints how a run stands, and then `closing`. With JSON on stdout, these go to stderr. */
export function conclude(view: RunView, closing: string[], asJson: boolean): ExitCode {
  const paint = paintFor(asJson ? process.stderr : process.stdout);
  (asJson ? tell : print)(`\n${[...report(view, paint), ...closing].join('\n\n')}`);
  if (asJson) printJson(view);
  const lacksPullRequest = view.status === 'succeeded' && view.pullRequest?.status === 'failed';
  return lacksPullRequest ? EXIT.needsPerson : EXIT_CODES[view.status];
}

/** Null unless the run was uploaded from here, and its branches have now come back. */
async function fetchUpload(
  { client, dataDir, hint }: Connection,
  view: RunView,
  signal: AbortSignal,
): Promise<RunView | null> {
  const repo = hasBranches(view) && (await uploadedFrom(dataDir, view.id));
  if (!repo) return null;
  return unlessAborted(signal, fetchBranches(client, view, repo)).catch((error: unknown) => {
    const problem = `The work is kept on the gateway, but was not fetched. ${messageOf(error)}`;
    tell(commands(`warning: ${oneLine(problem)}\nTo try again:`, [hint('fetch', view.id)]));
    signal.throwIfAborted();
    return null;
  });
}
