import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { type Client, type RunUpdate, UnreachableError } from '@echelon/client';
import type { RunView } from '@echelon/domain';
import { EXIT, type ExitCode } from './exit';
import { Interrupted } from './signals';
import type { Connection } from './stack/connect';
import { nextSteps } from './view/next-steps';
import { print, printJson, tell } from './view/output';
import { openProgress } from './view/progress';
import { report } from './view/report';
import { oneLine, paintFor } from './view/text';

const PATIENCE_S = 30;

const EXIT_CODES: Record<RunView['status'], ExitCode> = {
  succeeded: EXIT.ok,
  failed: EXIT.failed,
  cancelled: EXIT.failed,
  waiting: EXIT.needsPerson,
  paused: EXIT.needsPerson,
  running: EXIT.needsPerson,
};

/** Follows a run for as long as it is running, then says how it stands and what to type next. */
export async function followAndReport(
  { client, hint, dataDir }: Connection,
  start: RunView,
  signal: AbortSignal,
  asJson = false,
): Promise<ExitCode> {
  const { id } = start;
  const last = await showProgress(client, start, signal).catch((error: unknown) => {
    if (error instanceof Interrupted) {
      tell(
        `\nNo longer following. The run goes on.\n` +
          `  Come back:  ${hint('watch', id)}\n  Cancel it:  ${hint('cancel', id)}`,
      );
    }
    if (!(error instanceof UnreachableError)) throw error;
    throw new Error(`${error.message} The run is kept. To pick it up:\n  ${hint('watch', id)}`);
  });

  const { view, run } = last;
  const needsBundle = view.status === 'succeeded' && !run.isLocal;
  const bundle = needsBundle ? await saveBundle(client, id, dataDir) : null;
  const standing = { view, pauseCause: run.pause?.cause ?? null, bundle };
  return conclude(view, nextSteps(standing, hint), asJson);
}

/** Shows the run on stderr until it ends or needs a person. */
export async function showProgress(
  client: Client,
  start: RunView,
  signal: AbortSignal,
): Promise<RunUpdate> {
  const paint = paintFor(process.stderr);
  tell(`${paint('bold', `Run ${start.id}`)} on ${oneLine(start.repo)}`);
  for (const notice of start.notices) tell(`${paint('yellow', 'Note:')} ${oneLine(notice)}`);

  const progress = openProgress(process.stderr, start);
  let isLost = false;
  try {
    return await client.follow(start.id, (update) => progress.show(update), {
      signal,
      patienceMs: PATIENCE_S * 1000,
      until: ({ view }) => view.status !== 'running',
      onConnection: (isConnected) => {
        if (!isConnected) progress.note(`Lost the gateway. Trying again for ${PATIENCE_S} s…`);
        else if (isLost) progress.note('The gateway is back.');
        isLost = !isConnected;
      },
    });
  } finally {
    progress.close();
  }
}

/** Prints how a run stands, and then `closing`. With JSON on stdout, these go to stderr. */
export function conclude(view: RunView, closing: string[], asJson: boolean): ExitCode {
  const paint = paintFor(asJson ? process.stderr : process.stdout);
  (asJson ? tell : print)(`\n${[...report(view, paint), ...closing].join('\n\n')}`);
  if (asJson) printJson(view);
  return EXIT_CODES[view.status];
}

async function saveBundle(client: Client, id: string, dataDir: string): Promise<string> {
  const path = join(dataDir, 'bundles', `${encodeURIComponent(id)}.bundle`);
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  await writeFile(path, (await client.bundle(id)).stream());
  return path;
}
