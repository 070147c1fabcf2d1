// A run's id is a UUID. People type its start, as they do a commit's.

const MIN_ID_PREFIX = 4;
const SHORT_LENGTH = 8;
const LOWEST = '00000000-0000-0000-0000-000000000000';
const HIGHEST = LOWEST.replaceAll('0', 'f');

export function shortId(id: string): string {
  return id.length === LOWEST.length && idRange(id) ? id.slice(0, SHORT_LENGTH) : id;
}

/** The first and the last id that start with `prefix`. Null if none can, or if it is too short. */
export function idRange(prefix: string): [first: string, last: string] | null {
  const fill = (from: string): string => prefix.toLowerCase() + from.slice(prefix.length);
  const isWellFormed = fill(LOWEST).replace(/[\da-f]/g, '0') === LOWEST;
  return isWellFormed && prefix.length >= MIN_ID_PREFIX ? [fill(LOWEST), fill(HIGHEST)] : null;
}
