import { anyOf, type Language, SLASH_COMMENT } from '../language';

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
  guard: /\b(?:if|while) [^\n]{1,300}?\{|\blet \w+ = (?:(?:move )?\|\||async\b)|\bspawn\(/,
  assertion:
    /\b(?:(?:prop_)?assert\w*|eqnice|check\w*)!?\(|\bpanic!\(|\.(?:unwrap_err|expect_err)\(|#\[should_panic/,
  looseAssertion: /^assert!\([\w.]+\.is_(?:ok|some)\(\)\)$|^assert!\(![\w.]+\.is_empty\(\)\)$/,
  partialAssertion:
    /^assert_ne!|^assert!\([^]*(?: (?:!=|[<>]=?) |\.(?:contains|starts_with|is_err)\()/,
  markers: [
    { rule: 'bypassed-test', code: /\bmacro_rules! assert(?:_eq|_ne)? / },
    { rule: 'skipped-test', code: /#\[(?:ignore\b|cfg_attr\([^\n]{0,200}, ?ignore\b)/ },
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
      code: /\bErr\(_\w*\) => (?:\{\s*\}|\(\))|\bif let Err\(_\w*\) = [^\n{]{1,200}\{\s*\}|^[ \t]*(?!let |return )\w[^\n=]{0,200}\.ok\(\);/,
    },
    { rule: 'stub', code: /\b(?:todo|unimplemented)!\(/ },
  ],
  definition:
    /^(?:pub(?:\(\w+\))? )?(?:(?:async|const|unsafe) )*(?:fn|struct|enum|trait|type|const|static) (\w+)/,
  exported: /^pub/,
  // Only functions and modules: a trait is used without being named.
  imports: /^use [\w:]+::([a-z_]+);/,
};
