// The repository's setup and checks are tried on the base before anything executes. Otherwise a
// test that was already failing would be found out last, and blamed on the work.
import * as z from 'zod';
import { text } from '../text-schemas';

const commands = z.array(text(2000)).max(20).default([]);

export const commandsSchema = z.object({
  setup: commands.describe(
    'Shell commands that install dependencies in a clean checkout, and do no more. None if it has none. ' +
      'Install a tool that the machine may lack, such as pnpm, so that it is in ~/.local/bin, which is on the PATH.',
  ),
  checks: commands.describe(
    "The project's own commands for its tests, type check and linter, quickest first. They run " +
      'after setup, first on the repository as it is now and last on the finished work. Name only ' +
      'those that exist now and need no network but package registries.',
  ),
  targets: commands.describe(
    'Those of the checks, word for word, that fail now and that the request is to make pass.',
  ),
});
export type Commands = z.infer<typeof commandsSchema>;

export interface BaselineFailure {
  command: string;
  isSetup: boolean;
  text: string;
}

export interface Baseline {
  /** Its log is stored under it. */
  stepId: string;
  failures: BaselineFailure[];
  /** A check has been replaced since, and the new one has not been tried. */
  isStale?: boolean;
}

/** What a person makes of a failure on the base. */
export type Ruling = { action: 'excuse' | 'require' | 'retry' } | { action: 'replace'; by: string };

export function ruled(before: Commands, command: string, ruling: Ruling): Commands {
  if (ruling.action === 'retry') return before;
  if (ruling.action === 'require') return { ...before, targets: [...before.targets, command] };
  const instead = ruling.action === 'replace' ? [ruling.by] : [];
  const swap = (all: string[]): string[] =>
    all.flatMap((each) => (each === command ? instead : each));
  return { ...before, setup: swap(before.setup), checks: swap(before.checks) };
}

/** What is still known of the base. Null if it must be tried again at once. */
export function baselineAfter(
  baseline: Baseline | null,
  command: string,
  { action }: Ruling,
): Baseline | null {
  // No check has run if setup failed.
  if (!baseline || action === 'retry' || baseline.failures.some(({ isSetup }) => isSetup))
    return null;
  if (action !== 'replace') return baseline;
  const failures = baseline.failures.filter((failure) => failure.command !== command);
  return { ...baseline, failures, isStale: true };
}
