// The board chooses from a snapshot, so each of its acts is checked here against the run as it is.
import { type Act, type BoardCommand, FINDING, OPTION } from '../board/acts';
import { holdsOf } from '../board/measures';
import { rankOf, whyRanked } from '../board/priorities';
import { type AnswerTo, type Attention, type Escalation, isAbout } from '../run/attention';
import { invalid, type Refusal } from '../run/input';
import { ROOT } from '../run/state';
import { clip } from '../text';
import type { Decision } from './decision';

export function obeyBoard(decision: Decision, command: BoardCommand): undefined {
  if (command.type === 'prioritise') prioritise(decision, command.priority);
  else if (command.type === 'rerank') keepRank(decision);
  else if (command.type === 'lift-holds') liftHolds(decision);
  else for (const act of command.acts) carryOut(decision, act);
  return undefined;
}

/** Every decision looks at the list, so a change to it is recorded even if its own word was lost. */
export function keepRank(decision: Decision): void {
  const { run, priorities } = decision;
  const { priority } = run.options;
  const rank = rankOf(priority, priorities);
  if (rank === run.measures.rank) return;
  decision.emit({ type: 'run.ranked', rank, reason: whyRanked(priority, rank) });
}

export function answerBoard(
  decision: Decision,
  { about: { finding }, form: { options } }: Escalation<'board'>,
  { answer }: AnswerTo<'escalation'>,
): Refusal | undefined {
  const typed = answer.trim();
  const option =
    options.find((each) => each === typed) ??
    options.find((each) => each.toLowerCase() === typed.toLowerCase());
  if (!option) {
    return invalid('answer', `Give one of ${options.map((each) => `"${each}"`).join(', ')}.`);
  }

  decision.emit({ type: 'finding.settled', finding, answer: option });
  const [, value = ''] = option.split(' ');
  if (option === OPTION.serve(value)) {
    prioritise(decision, value);
  } else if (option === OPTION.allow(+value)) {
    decision.emit({ type: 'concurrency.raised', concurrency: +value });
  } else if (option === OPTION.pause) {
    decision.pauseForPerson();
  }
  return undefined;
}

function prioritise(decision: Decision, priority: string | null): void {
  const before = decision.run.options.priority;
  if (priority === before) return;
  decision.closeAttention(isOn(FINDING.unranked(before)));
  decision.emit({ type: 'run.prioritised', priority });
}

function liftHolds(decision: Decision): void {
  for (const [behind, nodeIds] of holdsOf(decision.run)) {
    decision.emit({
      type: 'leaves.released',
      behind,
      nodeIds,
      reason: `Lifted by ${decision.person}.`,
    });
    // Whoever lifts a hold knows of the collision, and need not be asked once the leaves start.
    for (const finding of [FINDING.hold(behind), FINDING.collision(behind)]) {
      decision.closeAttention(isOn(finding));
      decision.emit({ type: 'finding.settled', finding, answer: OPTION.carryOn });
    }
  }
}

function carryOut(decision: Decision, act: Act): void {
  const { run } = decision;
  const { lent, settled } = run.measures;
  const { reason } = act;
  switch (act.act) {
    case 'lend':
      if (run.options.maxConcurrency !== undefined || lent === act.concurrency) return;
      return decision.emit({ type: 'slots.lent', concurrency: act.concurrency, reason });
    case 'take-back':
      return lent === null ? undefined : decision.emit({ type: 'slots.returned', reason });
    case 'hold':
    case 'release': {
      const { behind } = act;
      const held = new Set(holdsOf(run).get(behind));
      const canHold = (id: string): boolean =>
        !held.has(id) &&
        run.nodes.get(id)?.isStarted === false &&
        !settled.includes(FINDING.hold(behind));
      const nodeIds = act.nodeIds.filter(act.act === 'hold' ? canHold : (id) => held.has(id));
      const type = act.act === 'hold' ? 'leaves.held' : 'leaves.released';
      return nodeIds.length === 0 ? undefined : decision.emit({ type, behind, nodeIds, reason });
    }
    case 'escalate': {
      const { finding, choices } = act;
      if (settled.includes(finding)) return;
      const message = clip(reason, 1000);
      const form = { kind: 'choice' as const, label: message, ...choices };
      const about = { type: 'board' as const, finding };
      return decision.raise({ kind: 'escalation', nodeId: ROOT, message, form, about });
    }
    case 'close':
      return decision.closeAttention(isOn(act.finding));
  }
}

function isOn(finding: string): (item: Attention) => boolean {
  return (item) => isAbout(item, 'board') && item.about.finding === finding;
}
