import { type Client, type RunUpdate, UnreachableError } from '@echelon/client';
import { type Attention, isAbout, messageOf, type RunView, shortId } from '@echelon/domain';
import { EXIT, type ExitCode } from './exit';
import { Feed } from './feed';
import { fetchBranches, hasBranches } from './remote/fetch-branches';
import { uploadedFrom } from './remote/uploads';
import { dashboardLink } from './sign-in-link';
import { Interrupted, unlessAborted } from './signals';
import { type Connection, isOnBackgroundStack } from './stack/connect';
import { stepsFor } from './steps-for';
import { boardNote } from './view/board';
import type { Hint } from './view/hint';
import { commands } from './view/next-steps';
import { print, printJson, tell } from './view/output';
import { pageFor } from './view/page';
import { planText } from './view/plan';
import { openProgress } from './view/progress';
import { pushNotes } from './view/pull-request';
import { report } from './view/report';
import { isTerminal, oneLine, paintFor } from './view/text';

const PATIENCE_S = 30;

const EXIT_CODES: Record<RunView['status'], ExitCode> = {
  succeeded: EXIT.ok,
  failed: EXIT.failed,
  cancelled: EXIT.failed,
  waiting: EXIT.needsPerson,
  paused: EXIT.needsPerson,
  running: EXIT.needsPerson,
};

/** Whether a person is there to answer a prompt. */
export function canAsk(asJson = false): boolean {
  return !asJson && process.stdin.isTTY && [process.stdout, process.stderr].every(isTerminal);
}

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
  const askOn = mayAsk ? connection : null;
  const last = await showProgress(client, start, signal, hint, askOn, stopsAtPlan).catch(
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

  const fetched = await fetchUpload(connection, last.view, signal);
  const view = fetched ?? last.view;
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

/** Shows the run on stderr until it ends, or needs something that cannot be asked for here. */
export async function showProgress(
  client: Client,
  start: RunView,
  signal: AbortSignal,
  hint: Hint | null = null,
  askOn: Connection | null = null,
  stopsAtPlan = false,
): Promise<Pick<RunUpdate, 'view'>> {
  const paint = paintFor(process.stderr);
  tell(`${paint('bold', `Run ${shortId(start.id)}`)} on ${oneLine(start.repo)}`);
  tell(`Dashboard: ${await dashboardLink(process.stderr, client, start.id)}`);
  for (const notice of start.notices) tell(`${paint('yellow', 'Note:')} ${oneLine(notice)}`);

  const progress = openProgress(process.stderr, start);
  // Following folds the whole log, which for a run that has ended would tell nothing new.
  if (EXIT_CODES[start.status] !== EXIT.needsPerson && start.pullRequest?.status !== 'opening') {
    progress.show({ view: start, events: [] });
    progress.close();
    return { view: start };
  }
  let isLost = false;
  const putOff = new Set<string>();
  // A node's line has no room for the fix.
  const noted = new Set<string>();
  const show = (update: RunUpdate): void => {
    progress.show(update);
    const unstaffed = update.view.waits.filter(({ cause }) => cause === 'no-worker');
    for (const text of [...unstaffed.map(({ reason }) => reason), ...pushNotes(update.view)]) {
      if (!noted.has(text)) progress.note(oneLine(text));
      noted.add(text);
    }
    // The run does not wait for these, so they are told once and never prompted for.
    for (const item of update.run.attention.values()) {
      if (!hint || !isAbout(item, 'board') || putOff.has(item.id)) continue;
      putOff.add(item.id);
      progress.note(boardNote(start.id, item, hint));
    }
  };
  const feed = new Feed(client, start.id, show, {
    signal,
    patienceMs: PATIENCE_S * 1000,
    onOutage: (reason) => progress.note(oneLine(reason ?? 'The database is back.')),
    onConnection: (isConnected) => {
      if (!isConnected) progress.note(`Lost the gateway. Trying again for ${PATIENCE_S} s…`);
      else if (isLost) progress.note('The gateway is back.');
      isLost = !isConnected;
    },
  });
  const unasked = stopsAtPlan ? ['poll', 'plan'] : ['poll'];
  const nextItem = ({ attention }: RunView): Attention | undefined =>
    attention.find(({ id, kind }) => askOn && !unasked.includes(kind) && !putOff.has(id));

  try {
    for (let { seq } = start; ;) {
      const update = await feed.until(
        ({ view }) => view.seq >= seq && (!isUnderWay(view) || Boolean(nextItem(view))),
      );
      const item = nextItem(update.view);
      if (!askOn || !item) return update;
      const { attend } = await import('./ask/attend');
      const after = await progress.aside(() => attend(askOn, feed, update, item));
      if (after === 'later') putOff.add(item.id);
      else ({ seq } = after);
    }
  } finally {
    feed.close();
    progress.close();
  }
}

function isUnderWay({ status, pullRequest }: RunView): boolean {
  return status === 'running' || pullRequest?.status === 'opening';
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
