import { bodyOf, isCollected, type Suite, suiteOf, type TestCase } from './cases';
import type { CodeFile } from './code-file';
import { type Matching, pairUp, squeeze, wordsOf } from './multiset';
import type { Source } from './source';

export interface Tests extends Matching<TestCase> {
  suites: Map<Source, Suite>;
}

const MIN_LIKENESS = 0.6;
const MAX_COMPARISONS = 40_000;

/** Follows each case through the change: kept, moved, renamed, lost or gained. */
export function traceTests(files: CodeFile[]): Tests {
  const suites = new Map<Source, Suite>();
  const casesIn = (side: 'before' | 'after'): TestCase[] =>
    files.flatMap((file) => {
      const suite = suiteOf(file, file[side]);
      suites.set(file[side], suite);
      return suite.cases;
    });
  const place = ({ file, name }: TestCase): string => `${file.path}\0${name}`;
  const body = (test: TestCase): string => squeeze(bodyOf(test));
  const exact = pairUp(casesIn('before'), casesIn('after'), [
    (test) => `${place(test)}\0${body(test)}`,
    (test) => `${isCollected(test)}\0${test.name}\0${body(test)}`,
    place,
    (test) => `${isCollected(test)}\0${body(test)}`,
    (test) => `${isCollected(test)}\0${test.name}`,
  ]);
  const alike = pairAlike(exact);
  return { ...alike, pairs: [...exact.pairs, ...alike.pairs], suites };
}

/** Cases that were both renamed and edited. Past the bound they count as lost, which is safe. */
function pairAlike({ lost, gained }: Matching<TestCase>): Matching<TestCase> {
  if (lost.length * gained.length > MAX_COMPARISONS) return { pairs: [], lost, gained };
  const wordsIn = (test: TestCase): Set<string> => wordsOf(`${test.name} ${bodyOf(test)}`);
  const candidates = gained.map((test) => ({ test, words: wordsIn(test) }));
  const scored = lost.flatMap((old) => {
    const own = [...wordsIn(old)];
    return candidates.flatMap(({ test, words }) => {
      const shared = own.filter((word) => words.has(word)).length;
      const likeness = (2 * shared) / (own.length + words.size);
      const stillRuns = isCollected(test) || !isCollected(old);
      return stillRuns && likeness >= MIN_LIKENESS ? { old, test, likeness } : [];
    });
  });

  const paired = new Set<TestCase>();
  const pairs: [TestCase, TestCase][] = [];
  for (const { old, test } of scored.sort((a, b) => b.likeness - a.likeness)) {
    if (paired.has(old) || paired.has(test)) continue;
    paired.add(old).add(test);
    pairs.push([old, test]);
  }
  const isSingle = (test: TestCase): boolean => !paired.has(test);
  return { pairs, lost: lost.filter(isSingle), gained: gained.filter(isSingle) };
}
