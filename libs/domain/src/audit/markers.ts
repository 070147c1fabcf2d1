import { type TestCase, withOwners } from './cases';
import type { CodeFile } from './code-file';
import { type Observation, type Rule, RULES } from './finding';
import type { Marker } from './language';
import { pairUp, squeeze } from './multiset';
import type { Match, Source } from './source';
import type { Tests } from './trace';

/** The text in every stub that a lead commits as a seam. Those are not the audit's to report. */
export const STUB_MARKER = 'ECHELON_STUB';

interface Hit {
  rule: Rule;
  source: Source;
  at: number;
  text: string;
  /** The case that it weakens, by the name that the case has now. */
  test: string;
}

const MESSAGES: Partial<Record<Rule, string>> = {
  'skipped-test': 'A test is skipped, or allowed to fail',
  'focused-test': 'A test is focused, so the others do not run',
  'vacuous-assertion': 'An assertion cannot fail',
  'early-return': 'A test can now end before its assertions',
  'bypassed-test': 'Test code is switched off, or its failure is caught',
  'narrowed-runner': 'Tests are left out of some builds',
  'type-ignore': 'The type checker is silenced',
  'lint-ignore': 'The linter is silenced',
  'coverage-ignore': 'Code is left out of coverage',
  'swallowed-error': 'An error is swallowed',
  stub: 'A stub was added',
};

/** Markers that the change adds. One that it only moves or rewords is not new. */
export function findMarkers(files: CodeFile[], tests: Tests): Observation[] {
  const successors = new Map(tests.pairs);
  const kept = new Set(tests.pairs.flat());

  const hitsIn = (file: CodeFile, source: Source, marker: Marker): Hit[] => {
    const { rule, within, code, comment, replaces } = marker;
    const suite = tests.suites.get(source);
    if (!suite || (within && !file.isTest && suite.cases.length === 0)) return [];
    const counts = (test: TestCase): boolean => {
      const isCase = test !== suite.helpers;
      if (within === 'old-tests') return kept.has(test);
      if (within === 'tests') return isCase || file.isTest;
      // A new test may break the types on purpose, to try bad input.
      return !(rule === 'type-ignore' && isCase && !kept.has(test));
    };
    const comments = comment ? source.comments.filter(({ text }) => comment.test(text)) : [];
    const found = replaces ? replacements(file, source.find(code), replaces) : source.find(code);
    return [found, comments]
      .flatMap((matches) => withOwners(suite, matches))
      .filter(([, test]) => counts(test))
      .map(([{ start }, test]) => ({
        rule,
        source,
        at: start,
        text: source.quote(start),
        test: RULES[rule] === 'weakened-test' ? (successors.get(test) ?? test).name : '',
      }));
  };
  const hitsOn = (side: 'before' | 'after'): Hit[] =>
    files.flatMap((file) => file.language.markers.flatMap((m) => hitsIn(file, file[side], m)));

  const { gained } = pairUp(hitsOn('before').filter(isNoSeam), hitsOn('after').filter(isNoSeam), [
    ({ rule, test, source, text }) => [rule, test, source.path, squeeze(text)].join('\0'),
    ({ rule, test, text }) => [rule, test, squeeze(text)].join('\0'),
    ({ rule, test, source }) => [rule, test, source.path].join('\0'),
  ]);
  return gained.map(({ rule, source, at, text, test }) => ({
    rule,
    path: source.path,
    line: source.lineOf(at),
    message: `${MESSAGES[rule] ?? rule}${test && ` in "${test}"`}: ${text}`,
  }));
}

function replacements({ before, after }: CodeFile, found: Match[], replaced: RegExp): Match[] {
  if (found.length === 0) return [];
  const { lost } = pairUp(before.find(replaced), after.find(replaced), [({ name }) => name]);
  const names = new Set(lost.map(({ name }) => name));
  return found.filter(({ name }) => names.has(name));
}

function isNoSeam({ rule, source, at }: Hit): boolean {
  return rule !== 'stub' || !source.excerpt(at, source.statementEnd(at)).includes(STUB_MARKER);
}
