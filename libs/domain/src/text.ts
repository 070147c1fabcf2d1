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
  // Node's own errors can come from another realm, where instanceof misses them.
  return String((error as Partial<Error> | null | undefined)?.message ?? error);
}

export function unique(values: readonly string[]): string[] {
  return [...new Set(values)];
}

export function formatPercent(share: number): string {
  return `${Math.round(share * 100)}%`;
}

/** "1 leaf", or "1,200 leaves". */
export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count.toLocaleString('en')} ${count === 1 ? one : many}`;
}

/** Tenths of a second below ten seconds, and from there the two largest units. */
export function formatDuration(ms: number): string {
  const tenths = Math.max(0, Math.round(ms / 100));
  if (tenths < 100) return `${tenths / 10}s`;
  const seconds = Math.round(ms / 1000);
  if (seconds < 60) return `${seconds}s`;
  const minutes = Math.floor(seconds / 60);
  if (minutes < 60) return `${minutes}m ${seconds % 60}s`;
  return `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
}
