import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buildSync } from 'esbuild';

/** A folder for what the suites of one run make once and share. */
export default function setup() {
  const dir = mkdtempSync(join(tmpdir(), 'echelon-test-shared-'));
  process.env.TEST_SHARED_DIR = dir;
  buildSync({
    entryPoints: [join(import.meta.dirname, '../libs/workspace/src/launch/main.ts')],
    ...{ outfile: join(dir, 'launcher.mjs'), bundle: true, platform: 'node', format: 'esm' },
  });
  process.once('exit', () => rmSync(dir, { recursive: true, force: true }));
}
