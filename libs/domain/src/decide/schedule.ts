// After every input the tree is walked once: what has finished is settled, and what can start is
// opened. Nothing here remembers why a step is missing, so one that was stopped, aborted or lost
// simply comes back, and a run cannot stall.
import { leavesOf } from '../plan/seams';
import { POLL_QUESTIONS } from '../run/attention';
import { isSettled } from '../run/node';
import { skippedNodes } from '../run/skips';
import { ROOT } from '../run/state';
import { childNodes } from '../run/tree';
import { counted } from '../text';
import { pursueBaseline } from './baseline';
import type { Decision } from './decision';
import { pursueGoal } from './goal';
import { open, type Want } from './opening';
import { walk } from './walk';

export function advance(decision: Decision): void {
  const wants = wantsOf(decision);
  const { run } = decision;
  const root = decision.node(ROOT);

  if (root.phase === 'skipped') {
    decision.end({ type: 'run.failed', reason: `Nothing landed. ${root.reason}` });
  } else if (root.phase === 'done' && run.delivery && run.tierFit !== undefined) {
    const { branch, commit, diffstat } = run.delivery;
    const skipped = skippedNodes(run);
    if (run.options.poll) {
      decision.raise({
        kind: 'poll',
        nodeId: ROOT,
        message: 'How did it go?',
        questions: POLL_QUESTIONS,
      });
    }
    decision.end({
      type: 'run.succeeded',
      branch,
      commit,
      diffstat,
      skipped: skipped.map(({ id }) => id),
    });
  } else if (!run.pause) {
    open(decision, wants);
  }
}

function wantsOf(decision: Decision): Want[] {
  const { run } = decision;
  if (!run.goal) return decision.node(ROOT).phase === 'active' ? pursueGoal(decision) : [];

  const wants = [...pursueBaseline(decision), ...walk(decision)];
  if (run.planApproval !== 'awaited') return [...wants, ...scoring(decision)];

  // The person sees the plan only when it is whole, and an edit takes it off their desk again.
  const isWhole =
    wants.length === 0 && [...run.attention.values()].every(({ kind }) => kind !== 'stuck');
  if (!isWhole) decision.closeAttention(({ kind }) => kind === 'plan');
  if (!isWhole || decision.isRaised('plan', ROOT) || isSettled(decision.node(ROOT))) return wants;

  const leaves = leavesOf(run).length;
  if (leaves > 1 || run.options.approvePlan === 'always') {
    decision.raise({
      kind: 'plan',
      nodeId: ROOT,
      message: `Approve the plan of ${counted(leaves, 'leaf', 'leaves')}.`,
    });
    return wants;
  }
  decision.emit({ type: 'plan.approved', byPerson: false });
  return wantsOf(decision);
}

// Beside the root's gates and the delivery, so that it adds nothing to the run's time.
function scoring(decision: Decision): Want[] {
  const { run } = decision;
  const root = decision.node(ROOT);
  const isAssembled =
    root.isPlanned && root.doubts.length === 0 && childNodes(run, root).every(isSettled);
  return isAssembled && run.tierFit === undefined
    ? [{ kind: 'score', nodeId: ROOT, tier: run.ladder.roles.score }]
    : [];
}
