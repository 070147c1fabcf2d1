import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** A folder for what the suites of one run make once and share. */
export default function setup() {
  const dir = mkdtempSync(join(tmpdir(), 'echelon-test-shared-'));
  process.env.TEST_SHARED_DIR = dir;
  process.once('exit', () => rmSync(dir, { recursive: true, force: true }));
}
