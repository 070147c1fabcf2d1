import type { Outcome } from '@echelon/domain';
import { Settings } from '@echelon/settings';
import { Steps } from '@echelon/store';
import type { StepContext, StepHandler } from '@echelon/worker';
import { type CommandResult, Sandbox, Workspaces } from '@echelon/workspace';
import { Injectable } from '@nestjs/common';
import { unfilledStubs } from './stubs';

const MAX_OUTPUT_BYTES = 256 * 1024;
const PATHS_NAMED = 20;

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
    const { head, commands } = step.task;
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
    const { dir, readable, commit } = workspace;
    const { checkSeconds } = this.settings.config.timeouts;
    const log: string[] = [];
    let failure: string | null = null;

    for (const [index, command] of commands.entries()) {
      // Each command judges the commit, not what an earlier one made of it.
      const changed = index === 0 ? [] : await workspace.putBackTracked();
      if (changed.length > 0) log.push(putBackNote(changed));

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
    return { type: 'checked', commit, failure, flaky: [] };
  }
}

function putBackNote(paths: string[]): string {
  const named = paths.slice(0, PATHS_NAMED).map((path) => JSON.stringify(path));
  const more = paths.length > PATHS_NAMED ? ` and ${paths.length - PATHS_NAMED} more` : '';
  return `[put back as committed: ${named.join(', ')}${more}]\n`;
}

function endingOf({ exitCode, timedOut }: CommandResult, limitSeconds: number): string {
  if (timedOut) return `was stopped after ${limitSeconds} seconds`;
  return exitCode === null ? 'was killed' : `exited with code ${exitCode}`;
}
