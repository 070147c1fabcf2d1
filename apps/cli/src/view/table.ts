import { oneLine, type Paint } from './text';

/** Lines with their columns aligned, the heading first. */
export function table(head: string[], rows: (string | number)[][], paint: Paint): string[] {
  const cells = [head, ...rows].map((row) => row.map((cell) => oneLine(String(cell))));
  const widths = head.map((_, at) => Math.max(...cells.map((row) => row[at]?.length ?? 0)));
  const [first = '', ...rest] = cells.map((row) =>
    row
      .map((cell, at) => cell.padEnd(widths[at] ?? 0))
      .join('  ')
      .trimEnd(),
  );
  return [paint('dim', first), ...rest];
}
