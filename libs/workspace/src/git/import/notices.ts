// What a person should know of their repository before the run spends anything.
import { listSome } from '@echelon/domain';
import type { SubmoduleReport } from './submodule-import';

interface Findings extends SubmoduleReport {
  repo: string;
  isLocal: boolean;
  wantsSignatures: boolean;
  /** Null if git could not tell. */
  hasEdits?: boolean | null;
  /** The path that was given, if it lies inside the repository. */
  subfolder?: string;
}

const MAX_NAMED = 5;

export function noticesOf(findings: Findings): string[] {
  const { repo, hasEdits, subfolder, withEdits, usesLfs, wantsSignatures } = findings;
  return [
    hasEdits && `${repo} has uncommitted edits. They are not included: commit them if they matter.`,
    hasEdits === null && `Could not check ${repo} for uncommitted edits. Any are not included.`,
    withEdits.length > 0 &&
      `Uncommitted edits in submodules are not included: ${listSome(withEdits.toSorted(), MAX_NAMED)}.`,
    subfolder !== undefined && `${subfolder} lies inside ${repo}. The run works on all of ${repo}.`,
    ...missingSubmodules(findings),
    usesLfs &&
      `${repo} uses Git LFS. The run sees only the pointers, not the files behind them, so a check ` +
        'that needs those files will fail. Pointers reach the result unchanged.',
    wantsSignatures &&
      "Your git config asks for signed commits, but Echelon's commits are unsigned. To sign them, " +
        'check the branch out and run "git rebase --force-rebase --gpg-sign" onto its base.',
  ].filter((notice) => typeof notice === 'string');
}

function missingSubmodules({ repo, isLocal, missing }: Findings): string[] {
  const paths = [...missing.keys()].sort();
  const update = '"git submodule update --init --recursive --checkout"';
  const fix = isLocal
    ? `run ${update} in ${repo}, and start the run again.`
    : `clone the repository, run ${update} there, and give that folder as the repository.`;
  const notices = paths
    .slice(0, MAX_NAMED)
    .map(
      (path) =>
        `The submodule ${path} could not be imported, so its folder is empty. To include it, ` +
        `${fix} ${missing.get(path)}`,
    );
  const others = listSome(paths.slice(MAX_NAMED), MAX_NAMED);
  return others ? [...notices, `More submodules could not be imported: ${others}.`] : notices;
}
