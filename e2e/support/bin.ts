import { fileURLToPath } from 'node:url';

/** The command under test. CI names one that it has installed from the tarball. */
export const BIN =
  process.env.E2E_BIN || fileURLToPath(new URL('../../dist/echelon.js', import.meta.url));
