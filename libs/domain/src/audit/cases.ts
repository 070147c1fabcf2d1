import type { CodeFile } from './code-file';
import type { Language } from './language';
import { type Matching, pairUp, squeeze, wordsOf } from './multiset';
import type { Match, Source } from './source';

export interface TestCase {
  file: CodeFile;
  source: Source;
  name: string;
  start: number;
  /** Where the name ends. */
  bodyStart: number;
  end: number;
  assertions: string[];
  /** The rows of its tables. */
  rows: string[];
}

export interface Suite {
  cases: TestCase[];
  /** The test code outside any case, as one case with no name. */
  helpers: TestCase;
}

export interface Tests extends Matching<TestCase> {
  suites: Map<Source, Suite>;
}

const MIN_LIKENESS = 0.6;
const MAX_COMPARISONS = 40_000;
const MAX_DECORATORS = 20;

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

export function bodyOf({ source, bodyStart, end }: TestCase): string {
  return source.excerpt(bodyStart, end);
}

/** Deals matches, which must be in order, to the innermost case around each. */
export function withOwners({ cases, helpers }: Suite, matches: Match[]): [Match, TestCase][] {
  const open: TestCase[] = [];
  let next = 0;
  return matches.map((match) => {
    for (let test; (test = cases[next]) && test.start <= match.start; next++) open.push(test);
    while ((open.at(-1)?.end ?? Infinity) <= match.start) open.pop();
    return [match, open.at(-1) ?? helpers];
  });
}

export function isCollected({ file }: TestCase): boolean {
  return file.language.collectedFiles.test(file.path);
}

function suiteOf(file: CodeFile, source: Source): Suite {
  const { language, isTest } = file;
  const caseAt = (name: string, start: number, bodyStart: number, end: number): TestCase => ({
    ...{ file, source, name, start, bodyStart, end },
    ...{ assertions: [], rows: [] },
  });
  const suite: Suite = { cases: [], helpers: caseAt('', 0, 0, source.text.length) };
  if (!isTest && !language.hasInlineTests) return suite;

  suite.cases = source.find(language.testCase).map((head) => {
    const end = language.body === 'indent' ? source.blockEnd(head.start) : bracketEnd(source, head);
    const title = /['"`](.+?)['"`]\s*,\s*(?:async|function|\()/;
    const name = head.name || (title.exec(source.excerpt(head.start, end))?.[1] ?? head.text);
    return caseAt(name, decoratedStart(source, head.start, language), head.end, end);
  });
  const inTests = (pattern: RegExp | undefined): [Match, TestCase][] =>
    withOwners(suite, source.find(pattern)).filter(([, test]) => isTest || test !== suite.helpers);
  for (const [{ start }, test] of inTests(language.assertion)) {
    test.assertions.push(source.excerpt(start, source.statementEnd(start)).trim());
  }
  for (const [{ end }, test] of inTests(language.table)) {
    for (const row of itemsOf(source, end - 1)) test.rows.push(row);
  }
  return suite;
}

/** Takes in the calls that follow, as in `it.each(rows)(name, body)`. */
function bracketEnd(source: Source, head: Match): number {
  let end = head.end;
  for (let at = head.start; at < head.end; at++) end = Math.max(end, source.partner(at) + 1);
  return source.statementEnd(end);
}

function decoratedStart(source: Source, head: number, { decorator }: Language): number {
  if (!decorator) return head;
  let start = Math.max(source.lineStart(head), head - 100);
  for (let count = 0; count < MAX_DECORATORS && start > 1; count++) {
    const end = source.code.slice(Math.max(0, start - 200), start).trimEnd().length;
    const above = source.lineStart(source.partner(Math.max(0, start - 200) + end - 1));
    if (above >= start || !decorator.test(source.excerpt(above, start).trimStart())) break;
    start = above;
  }
  return start;
}

function itemsOf(source: Source, open: number): string[] {
  const items: string[] = [];
  const close = source.partner(open);
  for (let start = open + 1, at = start; at <= close; at = Math.max(at, source.partner(at)) + 1) {
    if (at < close && source.code[at] !== ',') continue;
    items.push(source.excerpt(start, at).trim());
    start = at + 1;
  }
  return items.filter(Boolean);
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
