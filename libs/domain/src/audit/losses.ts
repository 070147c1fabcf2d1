import { clip, listSome } from '../text';
import { areValuesIn, Arrivals, compare } from './arrivals';
import type { TestCase, Tests } from './cases';
import type { CodeFile } from './code-file';
import type { Observation, Rule } from './finding';
import { groupBy, squeeze, wordsOf } from './multiset';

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
  const missing = lost.filter((text) => !arrivals.hold(text, old));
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
  const missingRows = rows.lost.filter((text) => !arrivals.hold(text, old));
  if (missingRows.length > rows.gained.length) {
    found.push(observe('removed-table-row', 'has fewer rows. Gone', missingRows));
  }
  return found;
}
