// The docs point at pages and tests by name, and names change.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, it } from '@jest/globals';
import { execa } from 'execa';
import { BIN } from './support/bin';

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

it('lists every command', async () => {
  const { stdout } = await execa(process.execPath, [BIN, '--help']);
  const groups = stdout.slice(0, stdout.indexOf('\nHelp:'));
  const commands = [...groups.matchAll(/^ {2}([a-z][a-z-]*) /gm)].map(([, name]) => name);
  const [table] = /^\| Command[^]*?\n\n/m.exec(read('docs/cli.md'));
  const listed = [...table.matchAll(/(?:^\||`,) `([a-z-]+)/gm)].map(([, name]) => name);

  expect(commands).toContain('mcp');
  expect(commands.filter((name) => !listed.includes(name))).toEqual([]);
});
