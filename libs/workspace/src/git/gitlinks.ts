import * as z from 'zod';
import { nullIfRefused } from './errors';
import { MODES } from './file-tree';
import type { Git } from './git';
import { displayPath, type RawPath } from './paths';

/** A submodule as a commit records it. Name and URL are null where `.gitmodules` leaves it out. */
export const gitlinkSchema = z.object({
  path: z.string(),
  commit: z.string(),
  name: z.string().nullable(),
  url: z.string().nullable(),
  /** It has `update = none`, so git does not fetch it unasked. */
  isOptional: z.boolean(),
});
export type Gitlink = z.infer<typeof gitlinkSchema>;

/** A few commits that name each other many times over could otherwise fill any disk. */
export const MAX_SUBMODULES = 500;

const GITLINK = new RegExp(`^${MODES.gitlink} commit (\\w+)\\t(.*)$`, 's');

export async function readGitlinks(git: Git, commit: string): Promise<Gitlink[]> {
  const entries = await git.records(['ls-tree', '-r', '-d', '-z', '--full-tree', commit]);
  const found = entries.map((entry) => GITLINK.exec(entry)).filter((match) => match !== null);
  if (found.length === 0) return [];

  // Not with `--blob`, which stumbles over a byte-order mark.
  const input = git.stream(['cat-file', 'blob', `${commit}:.gitmodules`]);
  const lines = await git
    .records(['config', '--no-includes', '--file', '-', '--list', '-z'], { input })
    .catch(nullIfRefused);
  const settings = new Map<string, string>();
  const names = new Map<RawPath, string>();
  for (const line of lines ?? []) {
    const [, name, key, value = ''] = /^submodule\.([^\n]+)\.(\w+)\n(.*)$/s.exec(line) ?? [];
    if (name === undefined) continue;
    settings.set(`${displayPath(name)}.${key}`, displayPath(value));
    if (key === 'path') names.set(value, displayPath(name));
  }

  return found.map(([, linked = '', path = '']) => {
    const name = names.get(path) ?? null;
    const setting = (key: string): string | null =>
      name === null ? null : (settings.get(`${name}.${key}`) ?? null);
    const isOptional = setting('update') === 'none';
    return { path, commit: linked, name, url: setting('url'), isOptional };
  });
}

/**
 * Visits submodules a level at a time, each with its path from the top. `visit` gives the one that
 * it entered, or null. Returns the paths that were past the limit.
 */
export async function walkSubmodules<Parent extends { gitlinks: Gitlink[] }>(
  top: Parent,
  visit: (gitlink: Gitlink, path: RawPath, parent: Parent) => Promise<Parent | null>,
): Promise<RawPath[]> {
  const within = (parent: Parent, prefix: RawPath): Parameters<typeof visit>[] =>
    parent.gitlinks.map((gitlink) => [gitlink, prefix + gitlink.path, parent]);
  const unvisited: RawPath[][] = [];

  for (let level = within(top, ''), room = MAX_SUBMODULES; level.length > 0;) {
    unvisited.push(level.splice(room).map(([, path]) => path));
    room -= level.length;
    const below = level.map(async ([gitlink, path, parent]) => {
      const entered = await visit(gitlink, path, parent);
      return entered ? within(entered, `${path}/`) : [];
    });
    // None may still be at work when a failure lets the caller clear up.
    await Promise.allSettled(below);
    level = (await Promise.all(below)).flat();
  }
  return unvisited.flat();
}
