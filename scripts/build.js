import { mkdir, readdir, rename, rm, stat, writeFile } from 'node:fs/promises';
import { join, relative, resolve } from 'node:path';
import { transformFile } from '@swc/core';
import { build } from 'esbuild';
import manifest from '../package.json' with { type: 'json' };
import { buildDashboard, DASHBOARD } from './build-dashboard.js';

const ENTRY = resolve('dist/echelon.js');
const KEEP_OLD_FILES_MS = 3_600_000;

// Packages are bundled, since finding and reading their files was most of the time to start. Not the
// `dependencies`: they read files of their own, share classes with one that does, or must run first.
const EXTERNAL = [
  ...Object.keys(manifest.dependencies),
  // Nest names them, and they are not installed.
  ...['class-validator', 'class-transformer', '@nestjs/microservices', '@fastify/static'],
];

// esbuild drops the decorator metadata that Nest injects by, so SWC compiles each file first.
const swc = {
  name: 'swc',
  setup(bundler) {
    bundler.onLoad({ filter: /\.ts$/ }, async ({ path }) => ({
      contents: (await transformFile(path)).code,
    }));
  },
};

const server = build({
  entryPoints: {
    echelon: './apps/cli/src/main.ts',
    launcher: './libs/workspace/src/launch/main.ts',
  },
  outdir: 'dist',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node26',
  keepNames: true,
  sourcemap: true,
  external: EXTERNAL,
  // For the CommonJS packages in the bundle.
  banner: {
    js: "const require = process.getBuiltinModule('module').createRequire(import.meta.url);",
  },
  plugins: [swc],
  write: false,
  metafile: true,
});
const [built, dashboard] = await Promise.all([server, buildDashboard()]);

// esbuild also makes a chunk for each `import()` in code that it then drops.
const reached = new Set(['dist/echelon.js', 'dist/launcher.js']);
for (const path of reached) {
  for (const { path: next, external } of built.metafile.outputs[path].imports)
    if (!external) reached.add(next);
}
const outputFiles = built.outputFiles.filter(({ path }) =>
  reached.has(relative('.', path).replace(/\.map$/, '')),
);

// Echelon may be running from dist/, and loads its parts late. So each file is replaced whole,
// the entry goes last, and the parts of a recent build stay for a while.
const assets = join(DASHBOARD, 'assets');
await mkdir(assets, { recursive: true });
outputFiles.sort((a, b) => (a.path === ENTRY) - (b.path === ENTRY));
for (const { path, contents } of [...dashboard, ...outputFiles]) {
  const draft = `${path}.${process.pid}`;
  await writeFile(draft, contents, { mode: path === ENTRY ? 0o755 : 0o644 });
  await rename(draft, path);
}
// A package holds neither those older parts nor the source maps.
const shipped = [...dashboard, ...outputFiles].filter(({ path }) => !path.endsWith('.map'));
const rules = ['*', '!*/', ...shipped.map(({ path }) => `!/${relative('dist', path)}`)];
await writeFile('dist/.npmignore', `${rules.join('\n')}\n`);

await rm('dist/compiled', { recursive: true, force: true });
for (const folder of ['dist', assets]) {
  for (const name of await readdir(folder)) {
    const path = join(folder, name);
    const found = await stat(path);
    if (found.isFile() && Date.now() - found.mtimeMs > KEEP_OLD_FILES_MS) await rm(path);
  }
}
