import { stratify, tree } from 'd3-hierarchy';
import type { Row } from './folding';

export const CARD = { width: 272, height: 84 };
const GAP = { across: 84, down: 14 };
const MARGIN = 28;

export interface Point {
  left: number;
  top: number;
}

export interface Layout {
  points: Map<string, Point>;
  width: number;
  height: number;
}

/** A tidy tree, from left to right. */
export function layOut(rows: Row[]): Layout {
  const placed = tree<Row>()
    .nodeSize([CARD.height + GAP.down, CARD.width + GAP.across])
    .separation((a, b) => (a.parent === b.parent ? 1 : 1.2))(stratify<Row>()(rows))
    .descendants();
  const highest = Math.min(...placed.map(({ x }) => x));
  return {
    points: new Map(
      placed.map(({ data, x, y }) => [data.id, { left: y + MARGIN, top: x - highest + MARGIN }]),
    ),
    width: Math.max(...placed.map(({ y }) => y)) + CARD.width + 2 * MARGIN,
    height: Math.max(...placed.map(({ x }) => x)) - highest + CARD.height + 2 * MARGIN,
  };
}

/** From a lead to its child, with rounded corners. */
export function branchPath(lead: Point, child: Point): string {
  const [x, y, drop] = [lead.left + CARD.width, lead.top + CARD.height / 2, child.top - lead.top];
  const radius = Math.min(8, Math.abs(drop) / 2);
  const bend = Math.sign(drop) * radius;
  return `M${x} ${y}h${34 - radius}q${radius} 0 ${radius} ${bend}v${drop - 2 * bend}q0 ${bend} ${radius} ${bend}H${child.left}`;
}

/** From a node to a sibling that waits for it, bowing out to their left. */
export function dependencyPath(upstream: Point, node: Point): string {
  const [x, from, to] = [node.left - 2, upstream.top + CARD.height - 18, node.top + 18];
  const bow = x - Math.min(46, 22 + (to - from) / 10);
  return `M${x} ${from}C${bow} ${from} ${bow} ${to} ${x} ${to}m-5-4l5 4l-5 4`;
}
