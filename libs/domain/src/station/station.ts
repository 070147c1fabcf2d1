// A station is no process. It is one stored conversation that a chain's leaves continue in turn, so
// it outlives any worker.
import { isSeams } from '../plan/seams';
import type { NodeEventBody } from '../run/events';
import type { Node } from '../run/node';
import { nodeOf, ROOT, type Run } from '../run/state';
import { leadOf } from '../run/tree';

/** What a lead's station has, if it has one. */
export interface Station {
  /** Raised whenever its conversation must not go on. */
  generation: number;
  /** The conversation that it began last. */
  started: string | null;
  /** The first thing since then to rule that one out. */
  outdatedBy: string | null;
}

export const NEW_STATION: Station = { generation: 1, started: null, outdatedBy: null };

const FATES: Partial<Record<NodeEventBody['type'], string>> = {
  'node.invalidated': 'was invalidated',
  'node.reopened': 'now starts from another tree',
  'node.skipped': 'was skipped',
  'attempt.started': 'took a wrong approach',
};

export function stationId(leadId: string): string {
  return `${leadId}/_station`;
}

/** The lead whose station takes this node as a ticket. */
export function stationLeadOf(run: Run, node: Node): Node | null {
  const lead = leadOf(run, node);
  return lead?.staffing?.by === 'station' && !isSeams(node.id) ? lead : null;
}

/** The goal opens the conversation, so a new version of the root starts a new one too. */
export function stationConversation(run: Run, lead: Node): string {
  const generation = `${nodeOf(run, ROOT).version}.${lead.station.generation}`;
  return [stationId(lead.id), lead.version, generation, 'station', 0].join(':');
}

/** Null if the station's next ticket goes on with the conversation that it has. */
export function whyStationStarts(run: Run, lead: Node): string | null {
  const { started, outdatedBy } = lead.station;
  if (started === stationConversation(run, lead)) return null;
  if (started === null) return 'It takes its first ticket.';
  return outdatedBy ?? 'Its chunk or the goal has a new version.';
}

/** A ticket's event ends the conversation if what the station remembers of it has stopped being true. */
export function stationAfter(
  { station }: Node,
  before: Node,
  after: Node,
  { type }: NodeEventBody,
): Station {
  const isOutdated =
    before.isStarted &&
    (after.version !== before.version ||
      after.conversation !== before.conversation ||
      after.phase === 'skipped');
  if (!isOutdated) return station;
  const outdatedBy =
    station.outdatedBy ?? `Its ticket ${before.id} ${FATES[type] ?? 'starts afresh'}.`;
  return { ...station, generation: station.generation + 1, outdatedBy };
}
