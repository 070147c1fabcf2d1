import { rm } from 'node:fs/promises';
import { transformFile } from '@swc/core';
import { build } from 'esbuild';

// esbuild drops the decorator metadata that Nest injects by, so SWC compiles each file first.
const swc = {
  name: 'swc',
  setup(bundler) {
    bundler.onResolve({ filter: /^[^./]/ }, ({ path }) =>
      path.startsWith('@echelon/') ? undefined : { path, external: true },
    );
    bundler.onLoad({ filter: /\.ts$/ }, async ({ path }) => ({
      contents: (await transformFile(path)).code,
    }));
  },
};

await rm('dist', { recursive: true, force: true });
await build({
  entryPoints: { echelon: './apps/cli/src/main.ts' },
  outdir: 'dist',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  keepNames: true,
  sourcemap: true,
  plugins: [swc],
});
