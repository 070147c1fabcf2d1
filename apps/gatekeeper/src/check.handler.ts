import type { Outcome } from '@echelon/domain';
import { Settings } from '@echelon/settings';
import { Steps } from '@echelon/store';
import type { StepContext, StepHandler } from '@echelon/worker';
import { Sandbox, Workspaces } from '@echelon/workspace';
import { Injectable } from '@nestjs/common';
import { CheckSession } from './check-session';
import { unfilledStubs } from './stubs';

/** Runs a node's checks in a workspace of its own, at the judged commit, until one fails. */
@Injectable()
export class CheckHandler implements StepHandler<'check'> {
  readonly kind = 'check';

  constructor(
    private readonly sandbox: Sandbox,
    private readonly workspaces: Workspaces,
    private readonly steps: Steps,
    private readonly settings: Settings,
  ) {}

  async handle(step: StepContext<'check'>): Promise<Outcome> {
    const { start, head, commands } = step.task;
    const stubs = await unfilledStubs(this.workspaces, step.task);
    if (stubs !== null || commands.length === 0) {
      return {
        type: 'checked',
        commit: await this.workspaces.commitOf(head),
        failure: stubs,
        flaky: [],
      };
    }

    // A broken sandbox fails every command, and that must not be held against the work.
    const problem = await this.sandbox.problem();
    if (problem) return { type: 'halted', reason: problem };

    const workspace = await step.workspace(head)();
    const timeoutMs = this.settings.config.timeouts.checkSeconds * 1000;
    const session = new CheckSession(step, workspace, timeoutMs);
    const broken = await session.setUp();
    const failure = broken
      ? `${broken.summary} It works without this change.`
      : await session.exclusively(() => firstFailure(session, commands));
    await this.steps.saveLog(step.lease, session.log);

    // This throws if the setup fails without the node's work too, which then costs no attempt.
    if (broken) await workspace.verifySetup(start, step.signal);
    return { type: 'checked', commit: workspace.commit, failure, flaky: session.flaky };
  }
}

async function firstFailure(session: CheckSession, commands: string[]): Promise<string | null> {
  for (const command of commands) {
    const failure = await session.check(command);
    if (failure !== null) return failure;
  }
  return null;
}
