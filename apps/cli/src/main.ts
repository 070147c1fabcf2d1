#!/usr/bin/env node
import 'reflect-metadata';
import { CommanderError } from 'commander';
import { EXIT } from './exit';
import { program } from './program';

// A reader that has seen enough, such as `head`, must not stop the clean-up.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);

try {
  await program().parseAsync();
} catch (error) {
  process.exitCode =
    error instanceof CommanderError
      ? error.exitCode && EXIT.badInput
      : (await import('./failure')).reportFailure(error);
}

// Writes to a pipe may still be under way, and exiting would cut them.
for (const stream of [process.stdout, process.stderr]) {
  await new Promise((resolve) => stream.write('', resolve));
}
process.exit();
