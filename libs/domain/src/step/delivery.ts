// What a deliver step is told: the run's branch, or that of a station's chunk.
import { headOf } from '../run/assembly';
import type { Node } from '../run/node';
import { shortId } from '../run/short-id';
import { ROOT, type Run } from '../run/state';
import type { Task } from './task';

export function deliveryOf(
  run: Run,
  node: Node,
  title: string,
): Pick<Task<'deliver'>, 'head' | 'gated' | 'repo' | 'branch'> {
  const isRoot = node.id === ROOT;
  const runBranch = run.delivery?.branch ?? branchName(title, run.id);
  // A chunk's review outlasts a change to the tree under it. Its check does not.
  const passes = isRoot ? Object.values(node.passed) : [node.passed.check];
  return {
    head: headOf(run, node),
    gated: passes.flatMap((pass) => pass?.commit ?? []),
    repo: run.isLocal ? run.repo : null,
    branch: [runBranch, ...node.id.split('/').slice(1)].join('--'),
  };
}

export function branchName(title: string, runId: string, prefix = ''): string {
  const letters = title.toLowerCase().normalize('NFKD').replace(/\p{M}/gu, '');
  const words = letters.match(/[a-z0-9]+/g) ?? ['run'];
  return `echelon/${prefix}${words.slice(0, 6).join('-').slice(0, 48)}-${shortId(runId)}`;
}
