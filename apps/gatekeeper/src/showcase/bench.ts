import { stripVTControlCharacters } from 'node:util';
import { logEntry } from '@echelon/domain';
import { type CommandResult, endingOf, type ProjectWorkspace } from '@echelon/workspace';
import { BuildFailure } from './build-failure';

const MAX_OUTPUT_BYTES = 64 * 1024;

/** A fresh workspace in which one recipe's commands run, confined, and their log. */
export class Bench {
  private readonly entries: string[] = [];

  constructor(
    readonly workspace: ProjectWorkspace,
    readonly limitSeconds: number,
    private readonly signal: AbortSignal,
  ) {}

  get log(): string {
    return this.entries.join('\n');
  }

  note(text: string): void {
    this.entries.push(`${this.readable(text).trimEnd()}\n`);
  }

  /** Logs the command and gives its output, or fails the build if it ends any other way. */
  async run(command: string, expectedCode = 0): Promise<string> {
    const result = await this.runUnlogged(command, MAX_OUTPUT_BYTES);
    const { output, exitCode } = result;
    const ending = endingOf(result, this.limitSeconds * 1000);
    this.note(logEntry(command, output, ending));
    if (exitCode === expectedCode) return this.readable(output);
    const expected = expectedCode === 0 ? '' : `, but should exit with code ${expectedCode}`;
    throw new BuildFailure(`The command \`${command}\` ${ending}${expected}.`);
  }

  runUnlogged(command: string, maxOutputBytes: number): Promise<CommandResult> {
    return this.workspace.run(command, {
      // Servers are driven by this very Node, since the project may have none.
      readable: [process.execPath],
      writable: true,
      signal: this.signal,
      timeoutMs: this.limitSeconds * 1000,
      maxOutputBytes,
    });
  }

  private readable(output: string): string {
    return stripVTControlCharacters(output).replaceAll(this.workspace.dir, '.');
  }
}
