import { reject } from '../api/errors';
import type { ScenarioNode } from './schema';
import { briefOf, childrenOf, keyOf, type Node, ROOT } from './tree';

/**
 * A request names its own node's version but not its ancestors', so a child that a revised chunk
 * scripts twice is told apart by the brief that the request quotes.
 */
export function findNode(
  root: ScenarioNode,
  id: string,
  version: number,
  quotes: (text: string) => boolean,
): Node {
  const [first, ...keys] = id.split('/');
  let candidates: Node[] = first === ROOT ? [{ id: ROOT, script: root }] : [];
  for (const key of keys) {
    const siblings = candidates.flatMap(revisionsOf).flatMap(childrenOf);
    candidates = siblings.filter((node) => keyOf(node) === key);
  }

  const quoted =
    candidates.length > 1 ? candidates.findLast((node) => quotes(briefOf(node))) : undefined;
  const node =
    quoted ??
    atVersion(candidates, version) ??
    reject(`The scenario has no node "${id}". Add it, or correct x-echelon-node.`);
  return atVersion(revisionsOf(node), version) ?? node;
}

function revisionsOf(node: Node): Node[] {
  const { revised } = node.script;
  return revised ? [node, ...revisionsOf({ id: node.id, script: revised })] : [node];
}

const atVersion = (nodes: Node[], version: number): Node | undefined =>
  nodes[version - 1] ?? nodes.at(-1);
