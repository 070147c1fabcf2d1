// Seams are built, gated, edited and rebased exactly as a leaf is, so they are one: a first child
// that owns all that its lead owns. Clients see them as a part of that lead.
import { keyOf, NO_GATES, type Node, type NodeSpec } from '../run/node';
import { nodeOf, type Run } from '../run/state';
import type { Seams } from './schema';

/** No planner can give a child this key. */
const KEY = '_seams';

export function isSeams(nodeId: string): boolean {
  return keyOf(nodeId) === KEY;
}

export function seamsId(leadId: string): string {
  return `${leadId}/${KEY}`;
}

export function seamsOf(run: Run, { children: [first] }: Node): Node | null {
  return first !== undefined && isSeams(first) ? nodeOf(run, first) : null;
}

/** The node that clients know. */
export function publicId(nodeId: string): string {
  return isSeams(nodeId) ? nodeId.slice(0, -KEY.length - 1) : nodeId;
}

export function leavesOf(run: Run): Node[] {
  return [...run.nodes.values()].filter(({ id, kind }) => kind === 'leaf' && !isSeams(id));
}

export function seamsSpec(lead: Node, { brief, checks, estimate }: Seams): NodeSpec {
  return {
    id: seamsId(lead.id),
    kind: 'leaf',
    tier: lead.tier,
    title: `Declare the interfaces: ${lead.title}`,
    brief,
    owns: lead.owns,
    reads: [],
    dependsOn: [],
    after: [],
    covers: [],
    gates: { ...NO_GATES, checks },
    approvalPolicy: null,
    estimate,
  };
}
