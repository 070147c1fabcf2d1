import { clip, listSome } from '../text';
import { areValuesIn, Arrivals, compare } from './arrivals';
import type { TestCase } from './cases';
import type { CodeFile } from './code-file';
import type { Observation, Rule } from './finding';
import type { Language } from './language';
import { pairUp, squeeze, wordsOf } from './multiset';
import type { Tests } from './trace';

const BOUND = / [<>]=? |Greater|Less|Close|Almost|InDelta|InEpsilon|approx|close\(/;
const NUMBER = /\b\d[\d._]*(?:e-?\d+)?/g;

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
    ...[...Map.groupBy(lost, ({ file }) => file.path).values()].flatMap(removedCases),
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
  if (missing.length > gained.length) {
    if (!areValuesIn(missing, wordsOf(gained.join(' '))) && !arrivals.tookOver(old, now)) {
      found.push(observe('removed-assertion', 'has fewer assertions. Gone', missing));
    }
  } else if (isLoosened(missing, gained, now.file.language)) {
    found.push(observe('loosened-assertion', 'now accepts more than it did', gained));
  }

  const moved = movedBounds(missing, gained);
  if (moved.length > 0) found.push(observe('moved-bound', 'has a new bound or tolerance', moved));

  const buried = newlyGuarded(old, now);
  if (buried.length > 0) {
    found.push(observe('guarded-assertion', 'now has assertions that may never run', buried));
  }

  const rows = compare(old, now, 'rows');
  const missingRows = rows.lost.filter((text) => !arrivals.hold(text, old));
  if (missingRows.length > rows.gained.length) {
    found.push(observe('removed-table-row', 'has fewer rows. Gone', missingRows));
  }
  return found;
}

/** Assertions that are unchanged, but now stand in a branch or function that was not around them. */
function newlyGuarded(old: TestCase, now: TestCase): string[] {
  const [before = [], after = []] = [old, now].map(({ assertions, depths }) =>
    assertions.map((text, at) => ({ text, depth: depths[at] ?? 0 })),
  );
  const { pairs } = pairUp(before, after, [
    ({ text, depth }) => `${depth} ${squeeze(text)}`,
    ({ text }) => squeeze(text),
  ]);
  return pairs.filter(([was, is]) => is.depth > was.depth).map(([, { text }]) => text);
}

/** Either way counts: which way is the lax one depends on how the assertion is phrased. */
function movedBounds(lost: string[], gained: string[]): string[] {
  const shapeOf = (text: string): string => squeeze(text.replace(NUMBER, '0'));
  const shapes = new Set(lost.filter((text) => BOUND.test(text)).map(shapeOf));
  return gained.filter((text) => shapes.has(shapeOf(text)));
}

function isLoosened(lost: string[], gained: string[], language: Language): boolean {
  const { looseAssertion, partialAssertion } = language;
  return [[looseAssertion], [looseAssertion, partialAssertion]].some((weaker) => {
    const isStrict = (text: string): boolean => !weaker.some((pattern) => pattern.test(text));
    return lost.filter(isStrict).length > gained.filter(isStrict).length;
  });
}
