import { constants } from 'node:fs';
import { lstat, open, readlink } from 'node:fs/promises';
import type { Mask } from '@echelon/domain';
import { unlockFolder } from '../folders';
import { displayPath, pathOnDisk, type RawPath } from '../git/paths';

/** A file that holds a secret, or is named after one. */
export interface Leak {
  path: string;
  secret: string;
}

export async function findLeaks(dir: string, paths: RawPath[], mask: Mask): Promise<Leak[]> {
  const leaks: Leak[] = [];
  for (const raw of paths) {
    const path = displayPath(raw);
    const search = (): Promise<string | null> => secretIn(pathOnDisk(dir, raw), mask);
    const secret = mask.find(path) ?? (await search().catch(() => unlockFolder(dir).then(search)));
    if (secret !== null) leaks.push({ path, secret });
  }
  return leaks;
}

async function secretIn(path: Buffer, mask: Mask): Promise<string | null> {
  const stats = await lstat(path);
  if (stats.isSymbolicLink()) return mask.find(await readlink(path));
  if (!stats.isFile()) return null;
  const file = await open(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  let text = '';
  for await (const chunk of file.createReadStream({ encoding: 'utf8' })) {
    text = text.slice(-mask.reach) + (chunk as string);
    const secret = mask.find(text);
    if (secret !== null) return secret;
  }
  return null;
}
