// A station is no process. It is one stored conversation that a chain's leaves continue in turn, so
// it outlives any worker.
import { isSeams } from '../plan/seams';
import type { Node } from '../run/node';
import { nodeOf, ROOT, type Run } from '../run/state';
import { leadOf } from '../run/tree';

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
  const generation = `${nodeOf(run, ROOT).version}.${lead.stationConversation}`;
  return [stationId(lead.id), lead.version, generation, 'station', 0].join(':');
}

/** Whether what a station remembers of this ticket has stopped being true. */
export function outdatesStation(before: Node, after: Node): boolean {
  return (
    before.isStarted &&
    (after.version !== before.version ||
      after.conversation !== before.conversation ||
      after.phase === 'skipped')
  );
}
