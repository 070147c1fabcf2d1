import { mkdtempSync, realpathSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { addEventHandler } from 'jest-circus';

const made: string[] = [];

// An `afterAll` here would run before the test file's own, which may still need the folders.
addEventHandler(async ({ name }) => {
  if (name !== 'run_finish') return;
  await Promise.all(made.map((dir) => rm(dir, { recursive: true, force: true, maxRetries: 5 })));
});

/** A new empty folder, by its real path. It is removed when the test file has finished. */
export function tempDir(): string {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'echelon-test-')));
  made.push(dir);
  return dir;
}
