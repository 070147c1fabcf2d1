import { readFile } from 'node:fs/promises';
import { basename, resolve } from 'node:path';
import { build } from 'esbuild';

const SOURCE = 'apps/dashboard';
export const DASHBOARD = 'dist/dashboard';

/** The dashboard's files, with index.html last. Every other name holds a hash of its content. */
export async function buildDashboard() {
  const entries = ['src/no-eval.ts', 'src/main.tsx', 'src/styles/index.css', 'icon.svg'];
  const { outputFiles, metafile } = await build({
    entryPoints: entries.map((entry) => `${SOURCE}/${entry}`),
    outdir: `${DASHBOARD}/assets`,
    entryNames: '[name]-[hash]',
    bundle: true,
    splitting: true,
    minify: true,
    format: 'esm',
    target: ['chrome123', 'firefox120', 'safari17.5'],
    jsx: 'automatic',
    loader: { '.woff2': 'file', '.svg': 'copy' },
    metafile: true,
    write: false,
  });

  const urlOf = (path) => `/assets/${basename(path)}`;
  const parts = new Set();
  let html = await readFile(`${SOURCE}/index.html`, 'utf8');
  for (const entry of entries) {
    const [path, { imports }] = Object.entries(metafile.outputs).find(
      ([, { inputs }]) => `${SOURCE}/${entry}` in inputs,
    );
    html = html.replace(entry, urlOf(path));
    for (const part of imports) if (part.kind === 'import-statement') parts.add(urlOf(part.path));
  }
  const preloads = [...parts].map((url) => `<link rel="modulepreload" href="${url}" />`);
  html = html.replace('</head>', `${preloads.join('')}</head>`);
  return [...outputFiles, { path: resolve(DASHBOARD, 'index.html'), contents: html }];
}
