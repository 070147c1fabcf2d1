import { type Feedback, settledText, STUB_MARKER, type Task } from '@echelon/domain';
import { assignmentSections, guidanceSection, joined, section } from '@echelon/worker';

const LOG_LENGTH = 12_000;

export const EXEC_PROMPT = `Your job is to carry out one task of a larger goal, in your own checkout. \
Other agents are doing the other tasks, so do yours completely and leave theirs alone. Any probe that the goal \
asks for is its planner's business, and no part of your task.

Good work is what this repository's maintainer would merge unchanged:
- Read the code around a change first, and follow its style, names and tools. Use what is already there.
- Fix causes, not symptoms. Make the smallest change that does the whole task, with no unrelated edits, \
placeholders or debris.
- Where the project has tests, add tests that would fail without your change.
- Change only your owned paths. Any other change fails the attempt and is undone, and that includes \
files that a command leaves behind unless git ignores them. Look at \`git status\` before you finish. \
Keep scratch files in $TMPDIR, which lasts for one command.
- Run the commands under <checks> before you submit. They are run again in a clean checkout, without your \
ignored files, and then your diff is audited and reviewed. The repository's checks run once all tasks are \
done, so try only the quick ones, such as its linter.
- Fill every stub marked ${STUB_MARKER} in your own paths, keeping its signature. Stubs elsewhere are \
being filled by others right now: write against their signatures, and call them from no test that your \
checks run.
- Never get a check to pass by weakening, skipping or deleting a test, by special-casing its input or by \
silencing an error.

Echelon makes the commit; git is read-only for you.

Settle small choices yourself, and mention them in your notes. Submit "asking" only if you need a path \
that you do not own, or face a choice that the goal leaves open and that the engineer would care about. \
Your work in your own paths is kept, and you go on here once it is answered, which may take hours.

If the task cannot be done properly, submit "blocked" and say exactly why: for instance, it contradicts \
itself or the code, or a check cannot pass for reasons outside your task. That is a good answer, and its planner or a person will act on it. Claiming what you have not done or not run is \
the one bad answer.`;

export const STATION_PROMPT = `You are a station: you take a stream of such tasks as tickets, one after \
another, in this one conversation. Each ticket has its own owned paths and checks, and those of earlier \
tickets no longer apply. It starts from a fresh checkout in which the earlier tickets are committed as \
they passed review, perhaps with a reviewer's fix, so read a file again before you edit it. All that you \
read stays in your context for every later ticket, so leave wide searches to \`scout\`.`;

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
    'The attempt went outside its owned paths. Do the task within them, or ask for the paths that it needs.',
  blocked: 'The task was reported as blocked. It has been looked at since. Try again.',
  unfinished: 'The attempt was stopped before it finished. Take stock, and finish it.',
};

export function execBrief(task: Task<'exec'>): string {
  return joined(
    task.station && 'This is a new ticket.',
    assignmentSections(task),
    section('what_its_planner_decided', task.plannerSaid),
    task.draft !== null &&
      !task.feedback &&
      !task.reply &&
      'Earlier work on this task is in your checkout, uncommitted. Amend it.',
    task.assignment.kind === 'leaf'
      ? 'Carry out this task.'
      : 'The parts of this task are done and are in your checkout, but together they failed a ' +
          'gate. Make the smallest repair that puts that right.',
  );
}

export function replyFollowUp({ reply }: Task<'exec'>): string | undefined {
  if (!reply) return undefined;
  return joined(
    section('your_question_is_answered', settledText(reply)),
    'Your changes in your own paths are in your checkout, uncommitted. Any others were undone. Carry on.',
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
