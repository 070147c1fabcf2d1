import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';

export const ROOT = resolve(import.meta.dirname, '../..');

// The product's own modules. The bundle lies where Node finds the packages that they import.
const { outputFiles } = await build({
  stdin: {
    contents: `
      export { Client } from './libs/client/src';
      export { toNanos } from './libs/domain/src';
      export { openCluster, SUPERUSER } from './libs/local-postgres/src/cluster';
      export { ensureServer, stopServer } from './libs/local-postgres/src/server';
      export { parseScenario, startMockModel } from './libs/mock-model/src';
      export { parseCreateParams } from './libs/mock-model/src/api/params';
      export { followScenario } from './libs/mock-model/src/scenario/script';
      export { freePort } from './libs/testing/src/free-port';
      export { until } from './libs/testing/src/until';
      export { QueueBackend } from './libs/worker/src/queues/backend';
      export { OUTCOMES, queueName } from './libs/worker/src/queues/names';`,
    resolveDir: ROOT,
  },
  bundle: true,
  format: 'esm',
  platform: 'node',
  write: false,
  plugins: [
    {
      name: 'packages',
      setup: (bundler) =>
        bundler.onResolve({ filter: /^[^./]/ }, ({ path }) =>
          path.startsWith('@echelon/') ? undefined : { path, external: true },
        ),
    },
  ],
});
const cache = join(ROOT, 'node_modules/.cache');
const file = join(cache, `chaos-${process.pid}.mjs`);
await mkdir(cache, { recursive: true });
await writeFile(file, outputFiles[0].text);

export const product = await import(pathToFileURL(file)).finally(() => rm(file));
