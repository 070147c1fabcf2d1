import { bodyOf, isCollected, type TestCase } from './cases';
import { type Matching, pairUp, squeeze, wordsOf } from './multiset';

interface Arrival {
  text: string;
  owner: TestCase;
}

const FUNCTION =
  /\b(?:def|fn|func|function) ([\w$]+)|\bconst ([\w$]+) = (?:async )?(?:\(|function)/;
const MAX_OWNERS = 20;
const MIN_SHARED_SETUP = 0.7;

/**
 * What a change adds to its tests. A loss is excused only by something that took its place, never by
 * a count, or any new test would pay for a deleted one.
 */
export class Arrivals {
  private readonly byText: Map<string, Arrival[]>;
  private readonly words: Set<string>;
  private readonly helperNames = new Set<string>();
  private readonly areHelpersCalled: boolean;
  private readonly wordsByCase = new Map<TestCase, Set<string>>();

  constructor(pairs: [TestCase, TestCase][], gained: TestCase[]) {
    for (const [old, now] of pairs) {
      if (now.name || now.assertions.length <= old.assertions.length) continue;
      for (const { name } of now.source.find(FUNCTION)) this.helperNames.add(name);
    }
    // A case that is merely renamed so that it no longer runs looks like a helper that nothing calls.
    this.areHelpersCalled =
      gained.some((test) => this.tookOver(null, test)) ||
      pairs.some(([old, now]) => this.tookOver(old, now));

    const arrivals = [
      ...gained
        .filter(isCollected)
        .map((owner) => ({ owner, texts: [owner.assertions, owner.rows] })),
      ...pairs.map(([old, owner]) => ({
        owner,
        texts: [compare(old, owner, 'assertions').gained, compare(old, owner, 'rows').gained],
      })),
    ].flatMap(({ owner, texts }) => texts.flat().map((text) => ({ text, owner })));
    const running = arrivals.filter(({ owner }) => owner.name || this.areHelpersCalled);
    const cases = [...new Set(running.map(({ owner }) => owner))].filter(({ name }) => name);
    this.byText = Map.groupBy(arrivals, ({ text }) => squeeze(text));
    this.words = wordsOf([...running.map(({ text }) => text), ...cases.map(bodyOf)].join(' '));
  }

  /** Whether an assertion or row went from this case to a helper, or to a case with its setup. */
  hold(text: string, from: TestCase): boolean {
    const had = this.wordsIn(from);
    return (this.byText.get(squeeze(text)) ?? []).slice(0, MAX_OWNERS).some(({ owner }) => {
      if (!from.name) return true;
      if (!owner.name) return this.areHelpersCalled;
      const has = this.wordsIn(owner);
      const shared = [...has].filter((word) => had.has(word)).length;
      return shared >= MIN_SHARED_SETUP * Math.min(had.size, has.size);
    });
  }

  /** Whether a lost case was merged into others, or became rows of a table. */
  holdAllOf(test: TestCase): boolean {
    const parts = [...test.assertions, ...test.rows];
    const isKept = (text: string): boolean =>
      this.hold(text, test) || areValuesIn([text], this.words);
    const inputs = valuesOf(bodyOf(test));
    return parts.length > 0 && parts.every(isKept) && inputs.every((word) => this.words.has(word));
  }

  /** Whether a case now calls a helper, where helpers have gained assertions. */
  tookOver(old: TestCase | null, now: TestCase): boolean {
    if (!now.name || this.helperNames.size === 0) return false;
    const had = old && this.wordsIn(old);
    const isNewHelper = (word: string): boolean => this.helperNames.has(word) && !had?.has(word);
    return [...this.wordsIn(now)].some(isNewHelper);
  }

  private wordsIn(test: TestCase): Set<string> {
    const words = this.wordsByCase.get(test) ?? wordsOf(bodyOf(test));
    this.wordsByCase.set(test, words);
    return words;
  }
}

export function compare(
  old: TestCase,
  now: TestCase,
  part: 'assertions' | 'rows',
): Omit<Matching<string>, 'pairs'> {
  // Boxed, since equal strings would be one item.
  const [before = [], after = []] = [old, now].map((test) => test[part].map((text) => ({ text })));
  const { lost, gained } = pairUp(before, after, [({ text }) => squeeze(text)]);
  return { lost: lost.map(({ text }) => text), gained: gained.map(({ text }) => text) };
}

/** Whether each text expects some strings or numbers, and all of them are still expected. */
export function areValuesIn(texts: string[], words: Set<string>): boolean {
  return texts
    .map(valuesOf)
    .every((values) => values.length > 0 && values.every((value) => words.has(value)));
}

function valuesOf(text: string): string[] {
  return [...wordsOf(text.match(/"[^"\n]*"|'[^'\n]*'|\b\d+\b/g)?.join(' ') ?? '')];
}
