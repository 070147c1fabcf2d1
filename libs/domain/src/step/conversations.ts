// The names of stored conversations: node, version, generation, role, and what tells two apart.
import { seamsId } from '../plan/seams';
import type { Node } from '../run/node';
import type { Run } from '../run/state';
import { stationId, stationLeadOf } from '../station/station';
import type { Step } from './step';

// An executor keeps its conversation from one attempt to the next. A judge never does, and a
// planner's lasts as long as the doubts that it was shown.
export function conversationOf(node: Node, { kind, attempt, risk, reviewer }: Step): string {
  const lastDoubt = node.doubts.at(-1)?.seq;
  const parts: Partial<Record<Step['kind'], number | string>> = {
    probe: risk,
    decide: node.questionsAsked,
    plan: lastDoubt,
    replan: lastDoubt,
    review: `${attempt}.${reviewer}`,
    showcase: attempt,
    score: attempt,
  };
  return [node.id, node.version, node.conversation, kind, parts[kind] ?? 0].join(':');
}

/** How the names of a node's conversations begin: its own, its seams', and its station's. */
export function conversationPrefixes(run: Run, nodeId: string): string[] {
  const node = run.nodes.get(nodeId);
  const lead = node && stationLeadOf(run, node);
  return [nodeId, seamsId(nodeId), stationId(lead?.id ?? nodeId)].map((id) => `${id}:`);
}

/** Of a read-only sub-agent that a ticket sent out. */
export function scoutConversation(
  { nodeId, version }: Pick<Step, 'nodeId' | 'version'>,
  key: string,
): string {
  return [nodeId, version, 0, 'scout', key].join(':');
}

export function readConversationName(name: string): { step: string; version: number } {
  const [, version, , step = ''] = name.split(':');
  return { step, version: Number(version) };
}
