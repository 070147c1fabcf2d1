import type { Client } from '@echelon/client';
import { ROOT, type RunView } from '@echelon/domain';
import type { fetchBranch } from '@echelon/workspace';

/** Fetches one branch. The library is slow to load, and most commands never need it. */
export const fetchInto: typeof fetchBranch = async (...args) =>
  (await import('@echelon/workspace')).fetchBranch(...args);

export function hasBranches({ branch, branches }: RunView): boolean {
  return branch !== null || branches.length > 0;
}

/**
 * Fetches a run's branch and its stations' own into the repository at `path`. Gives the run as it
 * reads from there: with that repository, and with the names that the branches got.
 */
export async function fetchBranches(client: Client, run: RunView, path: string): Promise<RunView> {
  const here: RunView = { ...run, branches: [] };
  const take = async (nodeId: string, branch: string, commit: string): Promise<string> => {
    const bundle = (): Promise<Blob> => client.bundle(run.id, nodeId);
    const fetched = await fetchInto(path, { branch, commit, bundle });
    here.repo = fetched.repo;
    return fetched.branch;
  };

  if (run.branch && run.commit) here.branch = await take(ROOT, run.branch, run.commit);
  for (const { nodeId, branch, commit } of run.branches) {
    here.branches.push({ nodeId, branch: await take(nodeId, branch, commit), commit });
  }
  return here;
}
