import { listSome, logEntry, resourcesFor, servicesFor } from '@echelon/domain';
import type { StepContext } from '@echelon/worker';
import {
  type CommandResult,
  endingOf,
  type ProjectWorkspace,
  SetupFailedError,
} from '@echelon/workspace';

const MAX_OUTPUT_BYTES = 256 * 1024;
const PATHS_NAMED = 20;

/** Setup and checks on one commit, in a workspace of their own, and their log. */
export class CheckSession {
  /** The commands that failed and then passed. */
  readonly flaky: string[] = [];
  private readonly entries: string[] = [];
  private isTouched = false;

  constructor(
    private readonly step: StepContext<'check' | 'baseline'>,
    private readonly workspace: ProjectWorkspace,
    private readonly timeoutMs: number,
  ) {}

  get log(): string {
    return this.entries.join('\n');
  }

  /** Null if it worked. A download can fail by chance, so it gets a second try too. */
  async setUp(): Promise<SetupFailedError | null> {
    const first = await this.prepare();
    return first?.result.timedOut === false ? this.prepare() : first;
  }

  /** Keeps the step's exclusive resources for as long as the checks run. */
  exclusively<Result>(work: () => Promise<Result>): Promise<Result> {
    const { project, commands, resources } = this.step.task;
    return this.step.holding([...resources, ...resourcesFor(project, commands)], work);
  }

  /** Says how the command failed, or gives null if it passed. */
  async check(command: string): Promise<string | null> {
    let result = await this.run(command);
    if (result.exitCode !== 0 && !result.timedOut) {
      const first = this.entries.length - 1;
      this.entries.push('[once more, in case it is flaky]\n');
      result = await this.run(command);
      if (result.exitCode === 0) this.flaky.push(command);
      // Both outputs are worth keeping only where they tell different stories.
      else this.entries.splice(first, 2);
    }
    if (result.exitCode === 0) return null;
    return `The check \`${command}\` ${endingOf(result, this.timeoutMs)}.`;
  }

  private async prepare(): Promise<SetupFailedError | null> {
    try {
      await this.workspace.prepare(this.step.signal);
      return null;
    } catch (error) {
      if (!(error instanceof SetupFailedError)) throw error;
      this.record(error.command, error.result);
      return error;
    }
  }

  private async run(command: string): Promise<CommandResult> {
    const { step, workspace, timeoutMs } = this;
    // Each command judges the commit, not what an earlier one made of it.
    const changed = this.isTouched ? await workspace.putBackTracked() : [];
    const named = changed.map((path) => JSON.stringify(path));
    if (named.length > 0)
      this.entries.push(`[put back as committed: ${listSome(named, PATHS_NAMED)}]\n`);
    this.isTouched = true;

    const result = await workspace.run(command, {
      ...{ writable: true, signal: step.signal, timeoutMs, maxOutputBytes: MAX_OUTPUT_BYTES },
      services: servicesFor(step.task.project, command),
    });
    this.record(command, result);
    return result;
  }

  private record(command: string, result: CommandResult): void {
    this.entries.push(logEntry(command, result.output, endingOf(result, this.timeoutMs)));
  }
}
