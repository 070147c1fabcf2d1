import { clip } from '@echelon/domain';
import type { CommandResult } from '../types';
import { endingOf } from './commands';

const SHOWN_CHARS = 1200;

/** Its message ends with the end of the command's output. */
export class SetupFailedError extends Error {
  override readonly name = 'SetupFailedError';
  /** One sentence, with no output. */
  readonly summary: string;

  constructor(
    readonly command: string,
    readonly result: CommandResult,
    timeoutMs: number,
  ) {
    const summary = `The setup command \`${clip(command, 300)}\` ${endingOf(result, timeoutMs)}.`;
    super(`${summary}\n${result.output.trim().slice(-SHOWN_CHARS).toWellFormed()}`.trim());
    this.summary = summary;
  }
}
