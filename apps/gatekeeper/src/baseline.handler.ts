import type { BaselineFailure, Outcome } from '@echelon/domain';
import { Settings } from '@echelon/settings';
import { Steps } from '@echelon/store';
import type { StepContext, StepHandler } from '@echelon/worker';
import { Sandbox } from '@echelon/workspace';
import { Injectable } from '@nestjs/common';
import { CheckSession } from './check-session';

/** Tries the repository's setup and every one of its checks on the base commit. */
@Injectable()
export class BaselineHandler implements StepHandler<'baseline'> {
  readonly kind = 'baseline';

  constructor(
    private readonly sandbox: Sandbox,
    private readonly steps: Steps,
    private readonly settings: Settings,
  ) {}

  async handle(step: StepContext<'baseline'>): Promise<Outcome> {
    const { base, commands } = step.task;
    // A broken sandbox fails every command, and nobody should be asked to excuse them for that.
    const problem = await this.sandbox.problem();
    if (problem) return { type: 'halted', reason: problem };

    const workspace = await step.workspace({ base, changes: [] })();
    const session = new CheckSession(
      step,
      workspace,
      this.settings.config.timeouts.checkSeconds * 1000,
    );
    const failures: BaselineFailure[] = [];
    const broken = await session.setUp();
    if (broken) {
      // Without their setup the checks would say nothing. They are tried once it has been ruled on.
      failures.push({ command: broken.command, isSetup: true, text: broken.summary });
    } else {
      await session.exclusively(async () => {
        for (const command of commands) {
          const text = await session.check(command);
          if (text !== null) failures.push({ command, isSetup: false, text });
        }
      });
    }
    await this.steps.saveLog(step.lease, session.log);
    return { type: 'baselined', failures, flaky: session.flaky };
  }
}
