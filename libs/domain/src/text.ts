/** At most `length` characters, ending in an ellipsis if it was cut. */
export function clip(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).toWellFormed()}…`;
}

/** The first few items, and a count of the rest. */
export function listSome(items: readonly string[], most: number): string {
  const rest = items.length - most;
  return items.slice(0, most).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}

/** The first few as lines, and one more that counts the rest of `total`. */
export function linesOfSome(
  lines: readonly string[],
  most: number,
  total = lines.length,
): string[] {
  const shown = lines.slice(0, most);
  return total > shown.length ? [...shown, `and ${total - shown.length} more`] : shown;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function unique(values: readonly string[]): string[] {
  return [...new Set(values)];
}

export function formatPercent(share: number): string {
  return `${Math.round(share * 100)}%`;
}
