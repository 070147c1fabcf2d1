import type { Outcome } from '@echelon/domain';
import { Settings } from '@echelon/settings';
import { Steps } from '@echelon/store';
import type { StepContext, StepHandler } from '@echelon/worker';
import { type CommandResult, Sandbox } from '@echelon/workspace';
import { Injectable } from '@nestjs/common';

const MAX_OUTPUT_BYTES = 256 * 1024;

/** Runs a node's checks in a workspace of its own, at the judged commit, until one fails. */
@Injectable()
export class CheckHandler implements StepHandler<'check'> {
  readonly kind = 'check';

  constructor(
    private readonly sandbox: Sandbox,
    private readonly steps: Steps,
    private readonly settings: Settings,
  ) {}

  async handle(step: StepContext<'check'>): Promise<Outcome> {
    // A broken sandbox fails every command, and that must not be held against the work.
    const problem = await this.sandbox.problem();
    if (problem) return { type: 'halted', reason: problem };

    const { dir, readable, commit } = await step.workspace(step.task.head)();
    const { checkSeconds } = this.settings.config.timeouts;
    const log: string[] = [];
    let failure: string | null = null;

    for (const command of step.task.commands) {
      const result = await this.sandbox.run(command, {
        ...{ dir, readable, writable: true, signal: step.signal },
        timeoutMs: checkSeconds * 1000,
        maxOutputBytes: MAX_OUTPUT_BYTES,
      });
      const ending = endingOf(result, checkSeconds);
      log.push(`$ ${command}\n${result.output.trimEnd()}\n[${ending}]\n`);
      if (result.exitCode === 0 && !result.timedOut) continue;
      failure = `The check \`${command}\` ${ending}.`;
      break;
    }

    await this.steps.saveLog(step.lease, log.join('\n'));
    return { type: 'checked', commit, failure };
  }
}

function endingOf({ exitCode, timedOut }: CommandResult, limitSeconds: number): string {
  if (timedOut) return `was stopped after ${limitSeconds} seconds`;
  return exitCode === null ? 'was killed' : `exited with code ${exitCode}`;
}
