// Walks along the tree's two kinds of edge: from lead to child, and between siblings.
import type { Node } from './node';
import { nodeOf, type Run } from './state';

export function leadOf(run: Run, node: Node): Node | null {
  return node.parentId === null ? null : nodeOf(run, node.parentId);
}

/** The node, its lead, and so on up to the root. */
export function lineageOf(run: Run, node: Node): Node[] {
  const lead = leadOf(run, node);
  return [node, ...(lead ? lineageOf(run, lead) : [])];
}

/** Whether a node is this other one, or lies below it. Neither need still be in the run. */
export function isWithin(nodeId: string, otherId: string): boolean {
  return nodeId === otherId || nodeId.startsWith(`${otherId}/`);
}

export function childNodes(run: Run, node: Node): Node[] {
  return node.children.map((id) => nodeOf(run, id));
}

/** The node and all below it, each before its children. */
export function subtreeOf(run: Run, node: Node): Node[] {
  return [node, ...childNodes(run, node).flatMap((child) => subtreeOf(run, child))];
}

export function waitsFor(node: Pick<Node, 'dependsOn' | 'after'>): string[] {
  return [...node.dependsOn, ...node.after];
}

/** The siblings that reach this node along `edges`, directly or not. */
export function followersOf(run: Run, node: Node, edges: (node: Node) => string[]): Node[] {
  const lead = leadOf(run, node);
  const reached = new Set([node.id]);
  // Children are in dependency order, so one pass will do.
  return (lead ? childNodes(run, lead) : []).filter(
    (sibling) => edges(sibling).some((id) => reached.has(id)) && reached.add(sibling.id),
  );
}
