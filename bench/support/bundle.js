import { randomUUID } from 'node:crypto';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';

export const ROOT = resolve(import.meta.dirname, '../..');

const packagesStayOut = {
  name: 'packages',
  setup: (bundler) =>
    bundler.onResolve({ filter: /^[^./]/ }, ({ path }) =>
      path.startsWith('@echelon/') ? undefined : { path, external: true },
    ),
};

/** Loads the product's own modules from source. `contents` exports them by their paths from the root. */
export async function fromSource(contents) {
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: ROOT },
    ...{ bundle: true, format: 'esm', platform: 'node', write: false },
    plugins: [packagesStayOut],
  });
  // Where Node finds the packages that they import.
  const cache = join(ROOT, 'node_modules/.cache');
  const file = join(cache, `bench-${randomUUID()}.mjs`);
  await mkdir(cache, { recursive: true });
  await writeFile(file, outputFiles[0].text);
  return import(pathToFileURL(file)).finally(() => rm(file));
}
