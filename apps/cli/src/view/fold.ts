// Fits a tree of any size into a few rows. The nodes that matter most are shown, each with its
// ancestors. The hidden children of a shown node share one row.
import type { NodeView } from '@echelon/domain';

export type Row = { branch: string } & ({ node: NodeView } | { hidden: NodeView[] });

/** Most worth a row first. */
export const BY_INTEREST: NodeView['status'][] = [
  'stuck',
  'running',
  'waiting',
  'skipped',
  'pending',
  'cancelled',
  'done',
];

type Children = ReadonlyMap<string | null, NodeView[]>;

export function fold(nodes: NodeView[], maxRows: number): Row[] {
  const children = Map.groupBy(nodes, ({ parentId }) => parentId);
  const shown = nodes.length <= maxRows ? new Set(nodes) : choose(nodes, children, maxRows);

  const rowsOf = (node: NodeView, branch: string, indent: string): Row[] => {
    const all = children.get(node.id) ?? [];
    const visible = all.filter((child) => shown.has(child));
    const hidden = visible.length > 0 ? all.filter((child) => !shown.has(child)) : [];
    const below = visible.flatMap((child) =>
      child === visible.at(-1) && hidden.length === 0
        ? rowsOf(child, `${indent}└ `, `${indent}  `)
        : rowsOf(child, `${indent}├ `, `${indent}│ `),
    );
    const rest = hidden.length > 0 ? [{ branch: `${indent}└ `, hidden }] : [];
    return [{ branch, node }, ...below, ...rest];
  };
  return (children.get(null) ?? []).flatMap((root) => rowsOf(root, '', ''));
}

function choose(nodes: NodeView[], children: Children, maxRows: number): Set<NodeView> {
  const byId = new Map<string | null, NodeView>(nodes.map((node) => [node.id, node]));
  const shown = new Set(children.get(null));
  const shownBelow = new Map<string | null, number>();
  let rows = shown.size;

  // Its own row, and the row for its hidden siblings, which comes with the first and goes with the last.
  const costOf = ({ parentId }: NodeView): number => {
    const already = shownBelow.get(parentId) ?? 0;
    return 1 + Number(already === 0) - Number(already + 1 === children.get(parentId)?.length);
  };

  for (const wanted of inOrderOfInterest(nodes, children)) {
    const path: NodeView[] = [];
    for (let at: NodeView | undefined = wanted; at && !shown.has(at); at = byId.get(at.parentId)) {
      path.push(at);
    }
    const cost = path.reduce((sum, node) => sum + costOf(node), 0);
    if (rows + cost > maxRows) continue;
    rows += cost;
    for (const node of path) {
      shown.add(node);
      shownBelow.set(node.parentId, (shownBelow.get(node.parentId) ?? 0) + 1);
    }
  }
  return shown;
}

/** Work in hand comes first, wherever it is. The rest is opened from the top down. */
function inOrderOfInterest(nodes: NodeView[], children: Children): NodeView[] {
  const rankOf = ({ id, status }: NodeView): number => {
    const isInHand = status === 'stuck' || (status === 'running' && !children.has(id));
    const depth = isInHand ? 0 : id.split('/').length;
    return depth * BY_INTEREST.length + BY_INTEREST.indexOf(status);
  };
  return nodes
    .map((node) => ({ node, rank: rankOf(node) }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ node }) => node);
}
