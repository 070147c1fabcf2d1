import { concurrencyOf } from '../board/measures';
import { taskFor } from '../step/briefing';
import type { Step, StepKind } from '../step/step';
import type { Decision } from './decision';

/** Open steps of one kind in one run, unless its concurrency is higher. */
const STEPS_OF_A_KIND = 16;

/** A step that could be under way. */
export type Want = Pick<Step, 'kind' | 'nodeId' | 'tier' | 'risk' | 'reviewer' | 'delay'>;

/** Opens those that are not open yet, as far as there is room. */
export function open(decision: Decision, wants: Want[]): void {
  const { run } = decision;
  const concurrency = concurrencyOf(run);
  const held = new Set(run.measures.holds.map(({ nodeId }) => nodeId));
  const slotOf = ({ nodeId, kind, risk, reviewer }: Want): string =>
    `${kind} ${nodeId} ${risk ?? reviewer}`;
  const taken = new Set([...run.steps.values()].map(slotOf));
  const counts: Partial<Record<StepKind, number>> = {};
  for (const { kind } of run.steps.values()) counts[kind] = (counts[kind] ?? 0) + 1;

  for (const want of wants) {
    const { kind, nodeId } = want;
    const count = counts[kind] ?? 0;
    const most = kind === 'exec' ? concurrency : Math.max(concurrency, STEPS_OF_A_KIND);
    if (count >= most || taken.has(slotOf(want))) continue;
    if (kind === 'exec' && held.has(nodeId)) continue;

    counts[kind] = count + 1;
    const { version, attempt } = decision.node(nodeId);
    const { nextSeq: seq, now: openedAt } = decision;
    const step: Step = { id: `${run.id}-${seq}`, seq, openedAt, ...want, version, attempt };
    decision.emit({ type: 'step.opened', nodeId, step });
    decision.tasks.push(taskFor(run, step, decision.spentNanos));
  }
}
