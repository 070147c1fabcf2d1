import { join } from 'node:path';
import { afterAll, beforeAll } from '@jest/globals';
import { useLauncher } from '../src/launch/launcher';

/** Starts programs as a service does, which also spares forking a large test process. */
export function withLauncher() {
  let close;
  beforeAll(() => {
    close = useLauncher(join(process.env.TEST_SHARED_DIR, 'launcher.mjs'));
  });
  afterAll(() => close());
}
