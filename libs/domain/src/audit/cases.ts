import type { CodeFile } from './code-file';
import type { Language } from './language';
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
  /** For each assertion, how many branches and functions stand around it. */
  depths: number[];
  /** The rows of its tables. */
  rows: string[];
}

export interface Suite {
  cases: TestCase[];
  /** The test code outside any case, as one case with no name. */
  helpers: TestCase;
}

const MAX_DECORATORS = 20;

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

export function suiteOf(file: CodeFile, source: Source): Suite {
  const { language, isTest } = file;
  const caseAt = (name: string, start: number, bodyStart: number, end: number): TestCase => ({
    file,
    source,
    name,
    start,
    bodyStart,
    end,
    assertions: [],
    depths: [],
    rows: [],
  });
  const suite: Suite = { cases: [], helpers: caseAt('', 0, 0, source.text.length) };
  if (!isTest && !language.hasInlineTests) return suite;

  const endOf = (head: Match): number =>
    language.body === 'indent' ? source.blockEnd(head.start) : bracketEnd(source, head);
  suite.cases = unshadowed(source, language).map((head) => {
    const end = endOf(head);
    const title = /['"`](.+?)['"`]\s*,\s*(?:async|function|\()/;
    const name = head.name || (title.exec(source.excerpt(head.start, end))?.[1] ?? head.text);
    return caseAt(name, decoratedStart(source, head.start, language), head.end, end);
  });
  const inTests = (pattern: RegExp | undefined): [Match, TestCase][] =>
    withOwners(suite, source.find(pattern)).filter(([, test]) => isTest || test !== suite.helpers);
  const guards = source.find(language.guard);
  const opened = counter(guards.map(({ start }) => start));
  const closed = counter(guards.map(endOf));
  for (const [{ start }, test] of inTests(language.assertion)) {
    test.depths.push(opened(start) - closed(start));
    test.assertions.push(source.excerpt(start, source.statementEnd(start)).trim());
  }
  for (const [{ end }, test] of inTests(language.table)) {
    for (const row of itemsOf(source, end - 1)) test.rows.push(row);
  }
  return suite;
}

function unshadowed(source: Source, { testCase, namespace }: Language): Match[] {
  const heads = source.find(testCase);
  if (!namespace) return heads;
  const scopeAt = counter(source.find(namespace).map(({ start }) => start));
  const latest = new Map(heads.map((head) => [`${scopeAt(head.start)} ${head.text}`, head]));
  return [...latest.values()].sort((a, b) => a.start - b.start);
}

/** Counts the offsets up to a given one, which may only grow from call to call. */
function counter(offsets: number[]): (at: number) => number {
  const sorted = offsets.toSorted((a, b) => a - b);
  let count = 0;
  return (at) => {
    while ((sorted[count] ?? Infinity) <= at) count++;
    return count;
  };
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
