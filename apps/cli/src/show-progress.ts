import type { Client, RunUpdate } from '@echelon/client';
import { type Attention, isAbout, type RunView, shortId, UNFINISHED } from '@echelon/domain';
import { Feed } from './feed';
import { dashboardLink } from './sign-in-link';
import type { Connection } from './stack/connect';
import { boardNote } from './view/board';
import type { Hint } from './view/hint';
import { tell } from './view/output';
import { openProgress } from './view/progress';
import { pushNotes } from './view/pull-request';
import { oneLine, paintFor } from './view/text';

const PATIENCE_S = 30;

interface Options {
  /** Without it, what the board asks is not told. */
  hint?: Hint;
  /** Without it, the person is asked nothing. */
  askOn?: Connection;
  stopsAtPlan?: boolean;
}

/** Shows the run on stderr until it ends, or needs something that cannot be asked for here. */
export async function showProgress(
  client: Client,
  start: RunView,
  signal: AbortSignal,
  { hint, askOn, stopsAtPlan }: Options = {},
): Promise<RunView> {
  const paint = paintFor(process.stderr);
  tell(`${paint('bold', `Run ${shortId(start.id)}`)} on ${oneLine(start.repo)}`);
  tell(`Dashboard: ${await dashboardLink(process.stderr, client, start.id)}`);
  for (const notice of start.notices) tell(`${paint('yellow', 'Note:')} ${oneLine(notice)}`);

  const progress = openProgress(process.stderr, start);
  // Following folds the whole log, which for a run that has ended would tell nothing new.
  if (!UNFINISHED.includes(start.status) && !isUnderWay(start)) {
    progress.show({ view: start, events: [] });
    progress.close();
    return start;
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
      if (!askOn || !item) return update.view;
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
