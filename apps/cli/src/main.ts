#!/usr/bin/env node
import 'reflect-metadata';
import { enableCompileCache } from 'node:module';
import { join } from 'node:path';
import { CommanderError } from 'commander';
import { EXIT } from './exit';
import { program } from './program';

// Beside the code, and so as trusted as that is. Where it cannot be written, there is none.
enableCompileCache(join(import.meta.dirname, 'compiled'));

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
