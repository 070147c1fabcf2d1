import { unlockFolder } from '../../folders';
import { GitError } from '../errors';
import type { Git } from '../git';
import type { RawPath } from '../paths';

/** Makes the tracked files those of the index again. With none changed, it is one git process. */
export async function putBackTracked(git: Git, dir: string): Promise<RawPath[]> {
  const options = ['--porcelain', '-z', '-uno', '--no-renames', '--ignore-submodules=all'];
  const paths = (await git.records(['status', ...options])).map((line) => line.slice('XY '.length));
  if (paths.length === 0) return paths;

  const input = Buffer.from(paths.map((path) => `${path}\0`).join(''), 'latin1');
  const write = (): Promise<Buffer> =>
    git.bytes(['checkout-index', '--force', '--index', '-z', '--stdin'], { input });
  await write().catch(async (error: unknown) => {
    if (!(error instanceof GitError)) throw error;
    await unlockFolder(dir);
    await write();
  });
  return paths;
}
