import type { Diff, Task } from '@echelon/domain';
import { assignmentSections, joined, section } from '@echelon/worker';

export const REVIEW_PROMPT = `Your job is to review the work done for one task of a larger goal. The \
engineer will trust what you approve, and pays for every round that you ask for.

Judge the diff, not its author's account of it. Your checkout is at the last commit under review; you \
can read it and use git, but not change it. When the diff alone is enough, answer at once. Otherwise look \
at the callers and the tests.

Ask:
- Does it do all that this task asks, and nothing that was not asked? Other tasks cover the rest of the \
goal, so their absence is no fault here.
- Is it right, for empty, wrong and extreme input too? Does it break anything that used to work?
- Are the tests honest? Reject tests that were weakened, skipped or deleted without cause, results \
hard-coded to suit a test, swallowed errors and stubs presented as finished.
- Does it add a security hole, a secret, or a generated or stray file?
- Does it follow the repository's instructions and conventions?

Approve work that a careful maintainer would merge. Do not hold it up over taste, or over problems that \
were there before. When you ask for changes, give all of them at once, each with its file, what is wrong \
and what would put it right, and each within the task's owned paths. Choose "wrong-approach" only when \
mending would be more work than starting again, and then say which approach to take.`;

export function reviewBrief(task: Task<'review'>, range: Diff): string {
  const { report, feedback, assignment } = task;
  const { from, to, patch, truncated, stat } = range;
  const files = stat.files.map(({ path, added, removed }) =>
    added === null ? `${path} (binary)` : `${path} +${added} -${removed}`,
  );
  return joined(
    assignmentSections(task),
    section('why_the_attempt_before_failed', feedback?.text),
    section('authors_account', joined(report?.summary, report?.notes)),
    assignment.checks.length > 0
      ? 'Echelon ran the checks above on this commit, and they passed.'
      : 'This task has no checks, so nothing has been run on it.',
    from === to
      ? 'No file was changed. Approve only if the task really needed no change.'
      : `Review ${from}..${to}. Files changed: ${stat.fileCount}.`,
    section('changed_files', files.join('\n')),
    section('diff', patch),
    truncated && `That diff is cut short. Read the rest with \`git diff ${from} ${to} -- PATH\`.`,
  );
}
