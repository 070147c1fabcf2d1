import {
  type AuditFinding,
  describeFinding,
  type Diff,
  isBlocking,
  isSeams,
  type Mention,
  type Task,
} from '@echelon/domain';
import {
  assignmentSections,
  bullets,
  findingsSection,
  followersSection,
  joined,
  section,
} from '@echelon/worker';
import { changedFilesSection } from './changed-files';

export const REVIEW_PROMPT = `Your job is to review the work done for one task of a larger goal. You are \
told what its planner knew, so judge it as the planner would. The engineer will trust what you approve, \
and pays for every round that you ask for.

Judge the diff, not its author's account of it. Your checkout is at the last commit under review. When \
the diff alone is enough, answer at once. Otherwise look at the callers and the tests.

Ask:
- Did it do less than this task asks, or more? Other tasks cover the rest of the goal, so their absence, \
or their stubs, are no fault here.
- Is it right, for empty, wrong and extreme input too? Does it break anything that used to work?
- Are the tests honest? Look for what code cannot see: an expected value or snapshot changed to match a \
bug, a result hard-coded to suit a test, an error dropped in silence, a stub presented as finished.
- Does it add a security hole, a secret, or a generated or stray file?
- Does it follow the repository's instructions and conventions?

Code has audited the diff. A blocking finding fails the work even if you approve, unless you waive it by \
its id. Waive one only if the task calls for it or the audit is mistaken, never because it would be \
awkward to fix. The engineer reads each reason. Leftovers, such as an unused import, are only hints, \
so confirm one before you act.

Then choose:
- "approve" for work that a careful maintainer would merge. Do not hold it up over taste, or over problems \
that were there before.
- "trivial" if all that is wrong takes a few obvious lines. Make that fix yourself first, within the owned \
paths. Echelon then runs those under <checks> again, and if they fail the work goes back to its \
author. The repository's own run only at the very end, so try its linter on your fix. With any other verdict your edits are thrown away.
- "substantive" to send it back to its author. Give every problem at once, each with its file, what is \
wrong and what would put it right, and each within the owned paths.
- "wrong-approach" only if mending would be more work than starting again. A new agent then starts from a \
clean tree, so write the whole brief again with the approach to take, asking for no less than before.`;

export const OPINION_PROMPT = `Your job is to review a change for one concern alone, with fresh eyes. \
Another reviewer judges whether it does what was asked. Your checkout is at the last commit under review; \
you can read it and use git, but not change it.

Follow the changed code to its callers and its inputs as far as your concern needs. Object only to a real \
fault that this change brings in, and give its file, how it would show, and what would put it right. \
Otherwise approve.`;

export function reviewBrief(
  task: Task<'review'>,
  range: Diff,
  findings: AuditFinding[],
  stubs: Mention[],
): string {
  const { report, feedback, assignment, leadKnew } = task;
  const blocking = findings.filter(isBlocking).map((each) => `${each.id} ${describeFinding(each)}`);
  const leftovers = [
    ...findings.filter((each) => !isBlocking(each)).map(describeFinding),
    ...stubs
      .slice(0, 20)
      .map(({ path, line }) => `${path}:${line}: A stub in its own paths is unfilled.`),
  ];
  return joined(
    assignmentSections(task),
    followersSection(task.followers),
    findingsSection(leadKnew.risks),
    section('what_the_engineer_told_its_planners', bullets(leadKnew.fromPerson)),
    section('why_the_attempt_before_failed', feedback?.text),
    section('authors_account', joined(report?.summary, report?.notes)),
    isSeams(task.nodeId) &&
      'These are seams: their functions are meant to be stubs. Judge whether the tasks can be built on them.',
    assignment.checks.length > 0
      ? 'Echelon ran the checks above on this commit, and they passed.'
      : 'This task has no checks, so nothing has been run on it.',
    findings.length === 0 && 'The audit found nothing.',
    section('blocking_findings', bullets(blocking)),
    section('leftovers', bullets(leftovers)),
    rangeSections(range),
  );
}

export function opinionBrief({ assignment }: Task<'review'>, range: Diff, concern: string): string {
  return joined(
    section('your_concern', concern),
    section('change', assignment.title),
    rangeSections(range),
  );
}

function rangeSections({ from, to, patch, truncated, stat }: Diff): string {
  return joined(
    from === to
      ? 'No file was changed. Approve only if the task really needed no change.'
      : `Review ${from}..${to}. Files changed: ${stat.fileCount}.`,
    changedFilesSection(stat),
    section('diff', patch),
    truncated && `That diff is cut short. Read the rest with \`git diff ${from} ${to} -- PATH\`.`,
  );
}
