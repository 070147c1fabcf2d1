import { rm } from 'node:fs/promises';
import type { Client } from '@echelon/client';
import type { RunView } from '@echelon/domain';
import { type Scenario, startMockModel } from '@echelon/mock-model';
import { SetupError } from '@echelon/settings';
import { Sandbox } from '@echelon/workspace';
import { canAsk } from '../ask/can-ask';
import { createRepository } from '../demo/repository';
import { withThrowawayStack } from '../demo/stack';
import type { ExitCode } from '../exit';
import { conclude } from '../following';
import { BUNDLED_SCENARIO } from '../installation';
import { readScenario } from '../scenario';
import { showProgress } from '../show-progress';
import { interruption, unlessAborted } from '../signals';
import { commands, hintFor } from '../view/hint';
import { stuckText } from '../view/item';
import { takeBranch } from '../view/next-steps';
import { tell } from '../view/output';
import { PLAIN_PAGE } from '../view/page';

const UNATTENDED = { interactive: false, approvePlan: false };

export async function demo(flags: { scenario?: string; json?: boolean }): Promise<ExitCode> {
  const signal = interruption();
  const isBundled = flags.scenario === undefined;
  const scenario = await readScenario(flags.scenario ?? BUNDLED_SCENARIO);
  tell(
    'This is a demo: the model is scripted, so it needs no key and costs nothing.\n' +
      'The queues, the database, git and the checks are real.\n',
  );

  const isSandboxed = await decideSandbox(isBundled);
  return play(scenario, isSandboxed, signal, async (client, view) => {
    const code = conclude(view, closing(view, isBundled), flags.json ?? false);
    if (canAsk(flags.json)) await (await import('../demo/linger')).linger(client, view.id, signal);
    return code;
  });
}

async function decideSandbox(isBundled: boolean): Promise<boolean> {
  if (process.env.ECHELON_SANDBOX === 'off') return false;
  const sandbox = new Sandbox({ enabled: true, allowedHosts: [], hidden: [] });
  const problem = await sandbox.problem().finally(() => sandbox.close());
  if (problem === null) return true;
  if (!isBundled) throw new SetupError(problem);
  tell(
    "No sandbox works here, so this demo runs without one: the bundled scenario's commands are " +
      `fixed. A real run will need it.\n${problem}\n`,
  );
  return false;
}

async function play(
  scenario: Scenario,
  isSandboxed: boolean,
  signal: AbortSignal,
  finish: (client: Client, view: RunView) => Promise<ExitCode>,
): Promise<ExitCode> {
  const repo = await createRepository(scenario.files ?? {});
  const request = { ...scenario.options, ...UNATTENDED, prompt: scenario.prompt, repo };
  const model = await startMockModel({ scenario });
  try {
    return await withThrowawayStack(
      { modelUrl: model.url, isSandboxed },
      signal,
      async (client) => {
        const start = await unlessAborted(signal, client.submit(request));
        try {
          return await finish(client, await showProgress(client, start, signal));
        } finally {
          // Closing would wait for the steps of an unfinished run, which nobody will come back to.
          await client.command(start.id, 'cancel').catch(() => undefined);
        }
      },
    );
  } catch (error) {
    await rm(repo, { recursive: true, force: true });
    throw error;
  } finally {
    await model.close();
  }
}

function closing(view: RunView, isBundled: boolean): string[] {
  const ownRun = ['run', 'What to build', '--repo', '/path/to/your/repo', '--budget-usd', '5'];
  return [
    ...view.attention.map((item) => item.kind === 'stuck' && stuckText(item, PLAIN_PAGE)),
    view.branch !== null && takeBranch(view, view.branch, null),
    ['waiting', 'paused'].includes(view.status) &&
      'A real run would wait for you. A demo ends here.',
    'The model was scripted and no money was spent: the cost is what these calls would have cost.',
    isBundled &&
      commands('To run Echelon on your own repository, with a real model:', [
        'export ANTHROPIC_API_KEY=...',
        hintFor(undefined)(...ownRun),
      ]),
  ].filter((paragraph) => paragraph !== false);
}
