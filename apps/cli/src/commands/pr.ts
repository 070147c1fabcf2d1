import { EXIT, type ExitCode } from '../exit';
import { showProgress } from '../show-progress';
import { Interrupted, unlessAborted } from '../signals';
import { print, printJson, tell } from '../view/output';
import { pullRequestSteps } from '../view/pull-request';
import { openRun, type RunFlags } from './open-run';

export async function pr(id: string, flags: RunFlags & { draft: boolean }): Promise<ExitCode> {
  const { connection, signal, run } = await openRun(id, flags, { needsSettings: true });
  const { client, hint } = connection;
  let view = await unlessAborted(signal, client.pullRequest.ask(run.id, { draft: flags.draft }));
  if (view.pullRequest?.status === 'opening') {
    view = await showProgress(client, view, signal, { hint }).catch((error: unknown) => {
      if (error instanceof Interrupted) tell('\nNo longer following. The push goes on.');
      throw error;
    });
  }

  (flags.json ? tell : print)(pullRequestSteps(view, hint).join('\n\n'));
  if (flags.json) printJson(view);
  return view.pullRequest?.status === 'failed' ? EXIT.needsPerson : EXIT.ok;
}
