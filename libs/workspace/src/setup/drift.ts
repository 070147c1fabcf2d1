import { readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { PROJECT_FILE } from '@echelon/domain';

export const MAX_PROJECT_FILE_BYTES = 64 * 1024;
/** One whole character more, which shows that a file is too long. */
export const PROJECT_FILE_READ_BYTES = MAX_PROJECT_FILE_BYTES + 4;

/** Says so if the file that the person sees is not the committed one, which a run goes by. */
export async function projectFileDrift(
  repo: string,
  committed: string | null,
): Promise<string | null> {
  const path = join(repo, PROJECT_FILE);
  const stats = await stat(path).catch(() => null);
  if (!stats?.isFile()) return null;
  if (committed === null) {
    return `${PROJECT_FILE} is not in the commit that the run starts from, so it is not used. Commit it.`;
  }
  const plain = (text = ''): string => text.replace(/^\uFEFF|\r/g, '');
  const present =
    stats.size > MAX_PROJECT_FILE_BYTES ? '' : await readFile(path, 'utf8').catch(() => committed);
  if (plain(present) === plain(committed)) return null;
  return `${PROJECT_FILE} differs from the one in the commit that the run starts from, and the run goes by that one. Commit your edits if they should count.`;
}
