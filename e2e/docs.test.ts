// The docs point at pages and tests by name, and names change.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, it } from '@jest/globals';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const read = (path) => readFileSync(join(ROOT, path), 'utf8');
const pages = ['.', 'docs'].flatMap((folder) =>
  readdirSync(join(ROOT, folder))
    .filter((name) => name.endsWith('.md'))
    .map((name) => join(folder, name)),
);

const linksOf = (page) =>
  [...read(page).matchAll(/\[([^\]]+)\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)].map(
    ([, text, to, anchor]) => ({ page, text, anchor, path: to ? join(dirname(page), to) : page }),
  );

const anchorsOf = (page) =>
  [...read(page).matchAll(/^#+ (.+)$/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w\- ]/g, '')
      .replaceAll(' ', '-'),
  );

it('has no link to a missing file or heading', () => {
  const links = pages.flatMap(linksOf);
  const isSound = ({ path, anchor }) =>
    existsSync(join(ROOT, path)) && (!anchor || anchorsOf(path).includes(anchor));

  expect(links.length).toBeGreaterThan(0);
  expect(links.filter((link) => !isSound(link))).toEqual([]);
});

it('cites for its guarantees only tests that exist', () => {
  const cited = linksOf('docs/guarantees.md').filter(({ path }) => path.endsWith('.test.ts'));

  expect(cited.length).toBeGreaterThan(0);
  expect(cited.filter(({ path, text }) => !read(path).includes(text))).toEqual([]);
});
