import { rm } from 'node:fs/promises';
import { outputOf } from './launch/launcher';

/**
 * Gives the owner back their access to everything in a folder. `chmod -R` would touch every file,
 * and git would then take them all for changed.
 */
export async function unlockFolder(dir: string): Promise<void> {
  // A folder has to be opened up before `find` enters it; files can wait and go in batches.
  const folders = '-type d ! -perm -700 -exec chmod u+rwx {} ;';
  const files = '-type f ! -perm -600 -exec chmod u+rw {} +';
  const args = [dir, ...`${folders} -o ${files}`.split(' ')];
  await outputOf({ name: 'find', args, env: { PATH: process.env.PATH } });
}

/** The bytes that each folder takes on the disk. Files that vanish meanwhile are left out. */
export async function sizesOf(dirs: string[]): Promise<Map<string, number>> {
  if (dirs.length === 0) return new Map();
  const du = { name: 'du', args: ['-sk', ...dirs], env: { PATH: process.env.PATH } };
  const stdout = String(await outputOf(du, { mayFail: true }));
  const lines = [...stdout.matchAll(/^(\d+)\t(.*)$/gm)];
  return new Map(lines.map(([, kilobytes, dir = '']) => [dir, Number(kilobytes) * 1024]));
}

/** Removes a folder even if parts of it are read-only, as Go's module cache is. */
export async function removeFolder(dir: string): Promise<void> {
  const remove = (): Promise<void> => rm(dir, { recursive: true, force: true, maxRetries: 2 });
  try {
    await remove();
  } catch {
    // `find` complains of files that vanish under it. The second removal is the real test.
    await unlockFolder(dir).catch(() => undefined);
    await remove();
  }
}
