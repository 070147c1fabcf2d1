export interface Matching<T> {
  pairs: [before: T, after: T][];
  lost: T[];
  gained: T[];
}

/** Pairs items one to one, in order: by the first key, then what is left by the next, and so on. */
export function pairUp<T>(before: T[], after: T[], keys: ((item: T) => string)[]): Matching<T> {
  const pairs: [T, T][] = [];
  let [lost, gained] = [before, after];
  for (const keyOf of keys) {
    const waiting = Map.groupBy(lost.toReversed(), keyOf);
    const paired = new Set<T>();
    gained = gained.filter((item) => {
      const old = waiting.get(keyOf(item))?.pop();
      if (old === undefined) return true;
      pairs.push([old, item]);
      paired.add(old);
      return false;
    });
    lost = lost.filter((item) => !paired.has(item));
  }
  return { pairs, lost, gained };
}

export function wordsOf(text: string): Set<string> {
  return new Set(text.match(/[\p{L}\p{N}_$]+/gu));
}

/** Without what a formatter changes. */
export function squeeze(text: string): string {
  return text.replace(/[\s'"`,;]+/g, '');
}
