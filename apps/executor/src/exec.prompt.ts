import { type Feedback, STUB_MARKER, type Task } from '@echelon/domain';
import { assignmentSections, guidanceSection, joined, section } from '@echelon/worker';

const LOG_LENGTH = 12_000;

export const EXEC_PROMPT = `Your job is to carry out one task of a larger goal, in your own checkout. \
Other agents are doing the other tasks, so do yours completely and leave theirs alone.

Good work is what this repository's maintainer would merge unchanged:
- Read the code around a change first, and follow its style, names and tools. Use what is already there.
- Fix causes, not symptoms. Make the smallest change that does the whole task, with no unrelated edits, \
placeholders or debris.
- Where the project has tests, add tests that would fail without your change.
- Change only your owned paths. Any other change fails the attempt and is undone, and that includes \
files that a command leaves behind unless git ignores them. Look at \`git status\` before you finish. \
Keep scratch files in $TMPDIR, which lasts for one command.
- Run your checks yourself before you submit. They are run again in a clean checkout, without your \
ignored files, and then your diff is audited and reviewed.
- Fill every stub marked ${STUB_MARKER} in your own paths, keeping its signature. Stubs elsewhere are \
being filled by others right now: write against their signatures, and do not call them from your tests.
- Never get a check to pass by weakening, skipping or deleting a test, by special-casing its input or by \
silencing an error.

Echelon makes the commit; git is read-only for you.

If the task cannot be done properly, submit "blocked" and say exactly why: for instance, it needs a path \
that you do not own, it contradicts itself or the code, or a check cannot pass for reasons outside your \
task. That is a good answer, and its planner or a person will act on it. Claiming what you have not done or not run is \
the one bad answer.`;

const WHAT_NEXT: Record<Feedback['cause'], string> = {
  check: 'A check failed in a clean checkout. Find the cause and fix it.',
  review:
    'The reviewer asked for changes. Make them; if one is mistaken, give the evidence in your notes.',
  preview:
    'A preview of the work could not be built from a clean checkout. Find the cause and fix it.',
  approval: 'The engineer looked at the work and sent it back. Do what they ask.',
  audit:
    'Code found tests or checks that the change weakens. Restore them and fix the cause. If one must change for the task to be done, say why in your notes, so that the reviewer can waive it.',
  'wrong-approach':
    'An earlier attempt took the wrong approach and was thrown away. Start afresh, and heed why.',
  boundary:
    'The attempt went outside its owned paths. Do the task within them, or submit "blocked" and ' +
    'name the path that it needs.',
  blocked: 'The task was reported as blocked. It has been looked at since. Try again.',
  unfinished: 'The attempt was stopped before it finished. Take stock, and finish it.',
};

export function execBrief(task: Task<'exec'>): string {
  return joined(
    assignmentSections(task),
    section('what_its_planner_decided', task.plannerSaid),
    task.draft !== null &&
      !task.feedback &&
      "The earlier version's work is in your checkout, uncommitted. Amend it.",
    task.assignment.kind === 'leaf'
      ? 'Carry out this task.'
      : 'The parts of this task are done and are in your checkout, but together they failed a ' +
          'gate. Make the smallest repair that puts that right.',
  );
}

/** What opens an attempt after the first. `log` is the failed step's output. */
export function execFollowUp(task: Task<'exec' | 'seams'>, log: string | null): string | undefined {
  const { feedback, draft, guidance } = task;
  if (!feedback) return undefined;
  return joined(
    WHAT_NEXT[feedback.cause],
    section('what_went_wrong', feedback.text),
    section('end_of_its_output', log?.slice(-LOG_LENGTH)),
    guidanceSection(guidance),
    draft !== null &&
      'The changes so far, with any fix that the reviewer made, are in your checkout, uncommitted.',
  );
}
