import { type ReactNode, useMemo } from 'react';
import type { Row } from './folding';

export const ROW_PX = 36;
const TWISTY_PX = 22;

export const indentOf = ({ depth }: Row): number => 10 + depth * 24;

/** An arrow in the margin from each row to those that wait for it, where one crosses the view. */
export function Edges({
  rows,
  from,
  to,
  selected,
}: {
  rows: Row[];
  from: number;
  to: number;
  selected: string | null;
}): ReactNode {
  const indexes = useMemo(() => new Map(rows.map(({ id }, index) => [id, index])), [rows]);
  const edgeOf = (row: Row): number => indentOf(row) + (row.isOpen === undefined ? TWISTY_PX : 2);
  const middleOf = (index: number): number => (index + 0.5) * ROW_PX;

  const paths = { plain: '', selected: '' };
  for (const [end, row] of rows.entries()) {
    for (const id of end < from ? [] : (row.node?.dependsOn ?? [])) {
      const start = indexes.get(id);
      if (start === undefined || start > to) continue;
      const [x, top, bottom] = [indentOf(row) - 7, middleOf(start) + 3, middleOf(end) - 3];
      paths[selected === id || selected === row.id ? 'selected' : 'plain'] +=
        `M${edgeOf(rows[start]!)} ${top}H${x + 5}q-5 0-5 5V${bottom - 5}q0 5 5 5H${edgeOf(row)}m-3-3l3 3l-3 3`;
    }
  }
  return (
    <svg className="edges" aria-hidden>
      <path className="dependency" d={paths.plain} />
      <path className="dependency selected" d={paths.selected} />
    </svg>
  );
}
