import { concurrencyOf } from '../board/measures';
import { sharesOf } from '../board/order';
import { stationConversation, stationLeadOf, whyStationStarts } from '../station/station';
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
    if (kind === 'exec') startStation(decision, nodeId);
    openStep(decision, want);
  }
}

function openStep(decision: Decision, want: Want): void {
  const { run, nextSeq: seq, now: openedAt } = decision;
  const { nodeId } = want;
  const { version, attempt } = decision.node(nodeId);
  const step: Step = { id: `${run.id}-${seq}`, seq, openedAt, ...want, version, attempt };
  const share = sharesOf([...run.steps.values(), step]).get(step.id);
  decision.emit({ type: 'step.opened', nodeId, step, share });
  decision.tasks.push(taskFor(run, step, decision.spentNanos));
}

function startStation(decision: Decision, ticketId: string): void {
  const { run } = decision;
  const lead = stationLeadOf(run, decision.node(ticketId));
  const reason = lead && whyStationStarts(run, lead);
  if (!reason) return;
  const conversation = stationConversation(run, lead);
  decision.emit({ type: 'station.started', nodeId: lead.id, conversation, reason });
}
