import { realpath } from 'node:fs/promises';

/** Whether `path` is `folder` or lies under it. Both are absolute and normalised. */
export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder.endsWith('/') ? folder : `${folder}/`);
}

/** The real paths of those that exist, each once. */
export async function existing(paths: (string | undefined)[]): Promise<string[]> {
  const real = await Promise.all(
    paths.map(async (path) => (path ? realpath(path).catch(() => null) : null)),
  );
  return [...new Set(real.filter((path) => path !== null))];
}

/** Leaves out each path that another one covers. */
export function outermost(paths: string[]): string[] {
  return paths.filter((path) => !paths.some((other) => other !== path && isWithin(path, other)));
}
