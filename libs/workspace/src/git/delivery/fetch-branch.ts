import { GitError, nullIfRefused, RepositoryError } from '../errors';
import { isObjectId } from '../git-dir';
import { BRANCH_FOLDER, LocalRepository } from '../local-repository';
import { placeBranch } from './branch';
import { checkBranch } from './delivery';

const MAX_HEADER_BYTES = 8192;

export interface OfferedBranch {
  branch: string;
  commit: string;
  /** Called only if the repository lacks the commit. */
  bundle(): Promise<Blob>;
}

/**
 * Gives a local repository a branch that a gateway offers, and changes nothing else. Returns its name
 * there, which has a suffix if the branch could not simply be made or fast-forwarded.
 */
export async function fetchBranch(
  path: string,
  offered: OfferedBranch,
): Promise<{ repo: string; branch: string }> {
  const { branch, commit } = offered;
  await checkBranch(branch);
  if (!branch.startsWith(`${BRANCH_FOLDER}/`) || !isObjectId(commit)) {
    throw new RepositoryError('ref', `Only a commit on an ${BRANCH_FOLDER}/… branch is fetched.`);
  }
  const repository = await LocalRepository.find(path);
  const { git, top: repo } = repository;
  const contains = async (later: string, earlier: string): Promise<boolean> =>
    (await git.bytes(['merge-base', '--is-ancestor', earlier, later]).catch(nullIfRefused)) !==
    null;

  try {
    if (!(await repository.commitAt(commit))) await unbundle(repository, await offered.bundle());
    // No branch is set on a commit that is only partly there.
    await git.bytes(['rev-list', '--objects', '--quiet', commit, '--not', '--all']);

    const tip = (await repository.branches()).get(branch);
    // The person has gone on from it.
    if (tip && (await contains(tip, commit))) return { repo, branch };
    const onto = tip && (await contains(commit, tip)) ? tip : undefined;
    return {
      repo,
      branch: await placeBranch(repository, branch, { commit, onto }, async () => {}),
    };
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    throw new RepositoryError(
      'repo',
      `Cannot add ${branch} to ${repo}. Check that it is not read-only and that its disk has room, ` +
        `and try again. Git said: ${error.reason}`,
    );
  }
}

/** `git bundle` would need a file, which the repository's owner may not be able to read. */
async function unbundle(repository: LocalRepository, bundle: Blob): Promise<void> {
  const start = Buffer.from(await bundle.slice(0, MAX_HEADER_BYTES).arrayBuffer());
  const headerEnd = start.indexOf('\n\n');
  const base = /^-(\w+)/m.exec(start.toString('latin1', 0, headerEnd))?.[1];
  if (base && !(await repository.commitAt(base))) {
    throw new RepositoryError(
      'repo',
      `${repository.top} lacks commit ${base}, which the run started from. Fetch that first.`,
    );
  }
  const input = chunksOf(bundle.slice(headerEnd + 2));
  await repository.git.bytes(['index-pack', '--stdin'], { input });
}

async function* chunksOf(blob: Blob): AsyncGenerator<Buffer> {
  for await (const chunk of blob.stream()) yield Buffer.from(chunk as Uint8Array);
}
