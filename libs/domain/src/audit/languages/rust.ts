import { anyOf, ARGUMENTS, inOrder, type Language, SHRUG, SLASH_COMMENT } from '../language';

/** The name of a call that is followed by this. It takes in no more, since calls nest. */
function callBefore(next: RegExp): RegExp {
  return new RegExp(`\\b(\\w+)(?=${inOrder(ARGUMENTS, /(?:\s*\.await)?\s*/, next).source})`);
}

export const rust: Language = {
  files: /\.rs$/,
  testFiles: /(^|\/)tests?[/.]|_tests?\.rs$/,
  collectedFiles: /\.rs$/,
  hasInlineTests: true,
  comment: SLASH_COMMENT,
  string: anyOf(
    /\b[bc]?r(?<hashes>#{0,8})"[^]*?(?:"\k<hashes>|$)/,
    /"(?:[^"\\]|\\[^])*"?/,
    // A lifetime has no closing quote.
    /'(?:[^'\\\n]|\\[^\n][^'\n]{0,8})'/,
  ),
  testCase: anyOf(
    /#\[(?:\w+::)*(?:test|rstest|test_case|quickcheck)\b[^{}]{0,600}?\bfn (\w+)[^{}]{0,300}\{/,
    /^\w*test!\(\s*(\w+)/,
  ),
  body: 'bracket',
  decorator: /^#\[/,
  table: /\bfor [^\n]{1,80}? in (?:&|vec!)?\[|\blet (?:tests|cases|test_cases) = (?:&|vec!)?\[/,
  guard: /\b(?:if|while) [^\n]{1,300}?\{|\blet \w+ = (?:(?:move )?\|\||async\b)|\bspawn\(/,
  assertion:
    /\b(?:(?:prop_)?assert\w*|eqnice|check\w*)!?\(|\bpanic!\(|\.(?:unwrap_err|expect_err)\(|#\[should_panic/,
  looseAssertion: /^assert!\([\w.]+\.is_(?:ok|some)\(\)\)$|^assert!\(![\w.]+\.is_empty\(\)\)$/,
  partialAssertion:
    /^assert_ne!|^assert!\([^]*(?: (?:!=|[<>]=?|\|\|) |\.(?:contains|starts_with|is_err)\()/,
  markers: [
    { rule: 'bypassed-test', code: /\bmacro_rules! assert(?:_eq|_ne)? / },
    { rule: 'skipped-test', code: /#\[(?:ignore\b|cfg_attr\([^\n]{0,200}, ?ignore\b)/ },
    { rule: 'skipped-test', comment: /^\/\/[/!] ?```(?:rust, ?)?ignore\b/ },
    { rule: 'skipped-test', within: 'old-tests', code: /#\[(?:cfg\(|should_panic)/ },
    {
      rule: 'narrowed-runner',
      code: /#!?\[cfg\((?:any\(\)|false|FALSE|never|all\(test,)/,
    },
    { rule: 'narrowed-runner', within: 'tests', code: /#!\[cfg\((?!test\))/ },
    {
      rule: 'vacuous-assertion',
      within: 'tests',
      code: /\bassert!\((?:true\b|!false\b)|\bassert_eq!\([\d+* -]{1,40}, \d+\)|\|\| true[,)]|\bassert_eq!\((?<actual>[^\n,]{1,80}), \k<actual>[,)]/,
    },
    { rule: 'early-return', within: 'old-tests', code: /\breturn(?: Ok\(\(\)\))?[ \t]*(?:[;}]|$)/ },
    {
      rule: 'bypassed-test',
      within: 'tests',
      code: /\bif false\b|\bprocess::exit\(0\)/,
    },
    { rule: 'bypassed-test', within: 'old-tests', code: /\bcatch_unwind\(|\bif (?:!)?cfg!\(/ },
    { rule: 'lint-ignore', code: /#!?\[(?:cfg_attr\([^\n]{0,100}, ?)?(?:allow|expect)\(/ },
    {
      rule: 'coverage-ignore',
      code: /\bcoverage\(off\)|\bnot\(tarpaulin_include\)/,
      comment: /^\/\/ ?(?:LCOV|GRCOV)_EXCL_(?:LINE|START)/,
    },
    {
      rule: 'swallowed-error',
      code: anyOf(
        /\bErr\(_\w*\) => \(\)|^[ \t]*(?!let |return )\w[^\n=]{0,200}\.ok\(\);/,
        inOrder(/\bErr\(\w+\) => \{|\bif let Err\(\w+\) = [^\n{]{1,200}\{/, SHRUG, /\}/),
      ),
    },
    {
      rule: 'swallowed-error',
      code: anyOf(callBefore(/\.(?:unwrap_or\w*|ok)\(/), /\blet _ = [\w:.]{0,80}?\b(\w+)\(/),
      replaces: callBefore(/\?|\.(?:unwrap|expect)\(/),
    },
    { rule: 'stub', code: /\b(?:todo|unimplemented)!\(/ },
  ],
  definition:
    /^(?:pub(?:\(\w+\))? )?(?:(?:async|const|unsafe) )*(?:fn|struct|enum|trait|type|const|static) (\w+)/,
  exported: /^pub/,
  // Only functions and modules: a trait is used without being named.
  imports: /^use [\w:]+::([a-z_]+);/,
};
