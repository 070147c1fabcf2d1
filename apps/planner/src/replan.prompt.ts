import {
  clip,
  type Doubt,
  type Gates,
  listSome,
  type Planning,
  type PresentChild,
} from '@echelon/domain';
import { bullets, findingsSection, joined, section } from '@echelon/worker';

const DOUBTS_LENGTH = 40_000;
const LOGS_LENGTH = 24_000;

const KEEPING = `Work is money, so change as little as will do. Name under \`keep\` every child that can \
stay: it keeps its work. A child that you write out again with any change starts from nothing, and one \
that you neither keep nor write out is dropped with its work. The summary, the risks and the plan's own \
gates are replaced whole, so repeat what still holds. The earlier seams and \`stream\` stay if you keep \
any child and give no new ones. A risk that is worded the same keeps its finding.`;

export const PLAN_AGAIN = `The plan in <present_plan> was made before the change described above. Plan this task again. \
What the engineer has edited, a finding included, overrides any goal or criterion that differs. Say so in \
the briefs that you write, and in your summary, since the children and their reviewers still read the goal.

${KEEPING}`;

export const DECIDE = `Decide whether the plan in <present_plan> still stands.
- Reaffirm it if it does. A leaf that is out of attempts then goes to the engineer, and assembled work \
that failed a gate goes to an agent for a repair, which is right for a small fault where parts meet.
- Reaffirm it, and name leaves under \`redo\`, if their briefs hold but their work was made on something \
that has changed. Work that is not redone is only checked again.
- Invalidate it, and give a new plan, if a brief, a check, the owned paths, a tier or the split is wrong. \
For a leaf that failed, change whatever made it fail: the same task would only fail again. Never drop or \
weaken a check, or any part of the task, merely to get through.

${KEEPING}`;

/** Nothing for a first plan that nobody has commented on. `logs` are those of the failed steps. */
export function presentPlanSections(task: Planning, logs: string[]): string {
  const { present, skipped, wanted, briefBefore, decisions, doubts, tree } = task;
  const ends = logs.map((log) => log.slice(-Math.ceil(LOGS_LENGTH / logs.length)));
  return joined(
    present &&
      section(
        'present_plan',
        joined(
          present.summary,
          bullets(gateLines(present.gates)),
          present.stream && `stream: ${JSON.stringify(present.stream)}`,
          ...present.children.map(describe),
        ),
      ),
    section('work_the_engineer_skipped', joined(...skipped.map(describeSkipped))),
    skipped.length > 0 &&
      'Leave that work out, under any key or wording, unless the engineer has since asked for it.',
    findingsSection(present?.risks ?? []),
    section('the_task_as_it_read_when_that_plan_was_made', briefBefore),
    section('your_earlier_decisions', bullets(decisions)),
    section('the_plan_as_the_engineer_wants_it', wanted),
    wanted !== null &&
      'Follow that. Expect children to be shown it instead of your summary, so fix shared names in their briefs or in the seams.',
    section('what_has_happened', happenings(doubts)),
    ...ends.map((end) => section('end_of_the_failed_output', end)),
    tree.changes.length > 0 &&
      `Your checkout holds the first work that failed there. \`git diff ${tree.base}\` shows it.`,
  );
}

function describe(child: PresentChild): string {
  const { key, kind, tier, state, title, brief, owns, dependsOn, covers, isByPerson } = child;
  const facts = [
    `owns: ${listSome(owns, 30) || 'nothing'}`,
    ...(dependsOn.length > 0 ? [`dependsOn: ${dependsOn.join(', ')}`] : []),
    ...(covers.length > 0 ? [`covers: ${covers.join(', ')}`] : []),
    ...gateLines(child.gates),
    ...(isByPerson ? ['The engineer wrote this brief. It stays for as long as its key does.'] : []),
  ];
  return `## ${key}: ${title} (${kind}, ${tier}, ${state})\n${bullets(facts)}\n${brief}`;
}

function describeSkipped({ title, brief, owns }: Planning['skipped'][number]): string {
  return `## ${title} (owned ${listSome(owns, 30) || 'nothing'})\n${brief}`;
}

function gateLines({ checks, reviewTier, reviewers, showcase, approval }: Gates): string[] {
  return [
    ...checks.map((check) => `check: ${check}`),
    ...(reviewTier ? [`reviewTier: ${reviewTier}`] : []),
    ...reviewers.map((concern) => `reviewer: ${concern}`),
    ...(showcase ? [`showcase: ${showcase.kind}, ${showcase.brief}`] : []),
    ...(approval ? ['approval'] : []),
  ];
}

// One change can put many leaves in doubt, and is told once.
function happenings(doubts: Doubt[]): string {
  const leavesOf = new Map<string, string[]>();
  for (const { text, cause, leaf } of doubts) {
    const leaves = leavesOf.get(text) ?? [];
    leavesOf.set(text, cause === 'upstream' && leaf ? [...leaves, leaf] : leaves);
  }
  const length = Math.ceil(DOUBTS_LENGTH / leavesOf.size);
  return joined(
    ...[...leavesOf].map(([text, leaves]) =>
      joined(
        clip(text, length),
        leaves.length > 0 && `These depend on it: ${listSome(leaves, 200)}.`,
      ),
    ),
  );
}
