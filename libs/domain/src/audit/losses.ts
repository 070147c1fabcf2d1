import { clip, listSome } from '../text';
import { isCollected, type TestCase, type Tests } from './cases';
import type { CodeFile } from './code-file';
import type { Observation, Rule } from './finding';
import { groupBy, type Matching, pairUp, squeeze, wordsOf } from './multiset';

type Part = 'assertions' | 'rows';

/** Cases, assertions and table rows that are gone, and did not turn up elsewhere in the change. */
export function findLosses(files: CodeFile[], tests: Tests): Observation[] {
  const helpers = files.flatMap(({ before, after }): [TestCase, TestCase][] => {
    const [old, now] = [tests.suites.get(before), tests.suites.get(after)];
    return old && now ? [[old.helpers, now.helpers]] : [];
  });
  const pairs = [...tests.pairs, ...helpers];
  const arrivals = new Arrivals(pairs, tests.gained);
  const lost = tests.lost.filter((test) => !arrivals.holdAllOf(test));
  return [
    ...[...groupBy(lost, ({ file }) => file.path).values()].flatMap(removedCases),
    ...pairs.flatMap(([old, now]) => (now.file.isDeleted ? [] : thinned(old, now, arrivals))),
  ];
}

function removedCases(lost: TestCase[]): Observation[] {
  const names = lost.map(({ name }) => name);
  const file = lost[0]?.file;
  if (!file) return [];
  const where = { path: file.path, line: null };
  if (!file.isDeleted) {
    return names.map((name) => ({
      ...where,
      rule: 'removed-test',
      message: `The test "${name}" was removed, or no longer runs.`,
    }));
  }
  const message = `The file is gone, and with it these tests: ${listSome(names, 5)}`;
  return [{ ...where, rule: 'deleted-test-file', message, subject: names.join('\0') }];
}

function thinned(old: TestCase, now: TestCase, arrivals: Arrivals): Observation[] {
  const owner = now.name ? `The test "${now.name}"` : 'The shared test code';
  const observe = (rule: Rule, what: string, texts: string[]): Observation => ({
    rule,
    path: now.file.path,
    line: now.name ? now.source.lineOf(now.bodyStart) : null,
    message: `${owner} ${what}: ${listSome(
      texts.slice(0, 99).map((text) => clip(text, 100)),
      3,
    )}`,
    subject: [now.name, ...texts.map(squeeze)].join('\0'),
  });
  const found: Observation[] = [];

  const { lost, gained } = compare(old, now, 'assertions');
  const missing = lost.filter((text) => !arrivals.hold(text));
  const isStrict = (text: string): boolean => !now.file.language.looseAssertion.test(text);
  if (missing.length > gained.length) {
    if (!areValuesIn(missing, wordsOf(gained.join(' '))) && !arrivals.tookOver(old, now)) {
      found.push(observe('removed-assertion', 'has fewer assertions. Gone', missing));
    }
  } else if (missing.filter(isStrict).length > gained.filter(isStrict).length) {
    const loose = gained.filter((text) => !isStrict(text));
    found.push(observe('loosened-assertion', 'now accepts almost any value', loose));
  }

  const rows = compare(old, now, 'rows');
  const missingRows = rows.lost.filter((text) => !arrivals.hold(text));
  if (missingRows.length > rows.gained.length) {
    found.push(observe('removed-table-row', 'has fewer rows. Gone', missingRows));
  }
  return found;
}

/** What the change adds to its tests, wherever that is. */
class Arrivals {
  private readonly texts: Set<string>;
  private readonly words: Set<string>;
  private readonly helperNames = new Set<string>();

  constructor(pairs: [TestCase, TestCase][], gained: TestCase[]) {
    const texts = gained.filter(isCollected).flatMap((test) => [...test.assertions, ...test.rows]);
    for (const [old, now] of pairs) {
      const assertions = compare(old, now, 'assertions').gained;
      for (const text of [...assertions, ...compare(old, now, 'rows').gained]) texts.push(text);
      if (now.name || now.assertions.length <= old.assertions.length) continue;
      for (const { name } of now.source.find(now.file.language.definition)) {
        this.helperNames.add(name);
      }
    }
    this.texts = new Set(texts.map(squeeze));
    this.words = wordsOf(texts.join(' '));
  }

  hold(text: string): boolean {
    return this.texts.has(squeeze(text));
  }

  /** Whether a lost case was merged into others, or became rows of a table. */
  holdAllOf({ assertions, rows }: TestCase): boolean {
    const parts = [...assertions, ...rows];
    if (parts.length === 0) return false;
    return parts.every((text) => this.hold(text)) || areValuesIn(parts, this.words);
  }

  /** Whether a case now calls a helper, where helpers have gained assertions. */
  tookOver(old: TestCase, now: TestCase): boolean {
    if (!now.name || this.helperNames.size === 0) return false;
    const [had, has] = [old, now].map(({ source, start, end }) =>
      wordsOf(source.excerpt(start, end)),
    );
    return [...(has ?? [])].some((word) => this.helperNames.has(word) && !had?.has(word));
  }
}

function compare(old: TestCase, now: TestCase, part: Part): Matching<string> {
  // Boxed, since equal strings would be one item.
  const [before = [], after = []] = [old, now].map((test) => test[part].map((text) => ({ text })));
  const { lost, gained } = pairUp(before, after, [({ text }) => squeeze(text)]);
  return { pairs: [], lost: lost.map(({ text }) => text), gained: gained.map(({ text }) => text) };
}

/** Whether each text expects some strings or numbers, and all of them are still expected. */
function areValuesIn(texts: string[], words: Set<string>): boolean {
  return texts.every((text) => {
    const values = [...wordsOf(text.match(/"[^"\n]*"|'[^'\n]*'|\b\d+\b/g)?.join(' ') ?? '')];
    return values.length > 0 && values.every((value) => words.has(value));
  });
}
