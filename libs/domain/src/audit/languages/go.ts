import {
  anyOf,
  DOUBLE_QUOTED,
  inOrder,
  type Language,
  SHRUG,
  SINGLE_QUOTED,
  SLASH_COMMENT,
} from '../language';

// Imports are left to the compiler, which refuses unused ones.
export const go: Language = {
  files: /\.go$/,
  testFiles: /_test\.go$/,
  collectedFiles:
    /(^|\/)[^/_.][^/]*(?<!_(?:windows|darwin|plan9|js|wasm|wasip1|aix|solaris|android|ios|\w{3,4}bsd|386|arm|s390x))_test\.go$/,
  comment: SLASH_COMMENT,
  string: anyOf(DOUBLE_QUOTED, SINGLE_QUOTED, /`[^`]*`?/),
  testCase:
    /^func (?:\([^()\n]{1,80}\) )?((?:Test|Fuzz|Example)(?![a-z]|Main\()\w*)\([^()\n]{0,80}\) ?\{/,
  body: 'bracket',
  table:
    /^[ \t]*\}\{|\b(?:tests|cases|testCases|testcases) :?= (?:\[\]|map\[string\])\w+\{|\brange \[\]\w+\{/,
  guard: /\bif [^\n]{1,300}\{|\b\w+ :?= func\(\) \{|\bgo func\(|\brange 0 \{/,
  assertion: anyOf(
    // A plain check is its condition as well as its failure.
    /(?<=\bif|;) [^\n;]{1,200}\{\s*(?:t|tb|b)\.(?:Errorf?|Fatalf?|Fail|FailNow)\(/,
    /\b(?:t|tb|b)\.(?:Errorf?|Fatalf?|Fail|FailNow)\(/,
    /\b(?:assert|require|is|s|suite)\.(?:Require\(\)\.)?(?!New\(|Run\()[A-Z]\w*\(|\bExpect\(/,
    // A helper that is handed the test can fail it.
    /\b(?:assert|check|expect|verify|test|equal)\w*\(t\b/,
  ),
  looseAssertion: /^\w+\.(?:NotNil|NotEmpty|NotZero|NotPanics)\(/,
  partialAssertion: anyOf(
    /^\w+\.(?:Contains|NotEqual|Greater|Less|Subset|IsType|Regexp|InDelta|InEpsilon)|^(?:assert|require)\.Error\(/,
    /^(?=[^\n]*\{\n)[^\n]*(?: (?:[<>]=?|&&) |!strings\.(?:Contains|Has))/,
  ),
  markers: [
    {
      rule: 'skipped-test',
      within: 'tests',
      code: /(?:\b(?:t|tb|b|f)|\.T\(\))\.Skip(?:f|Now)?\(|\b[XP](?:It|Describe|Context)\(/,
    },
    { rule: 'focused-test', within: 'tests', code: /\bF(?:It|Describe|Context)\(/ },
    {
      rule: 'narrowed-runner',
      within: 'tests',
      comment: /^\/\/go:build (?!go1\.\d\d?$)|^\/\/ \+build (?!go1\.\d\d?$)/,
    },
    {
      rule: 'vacuous-assertion',
      within: 'tests',
      code: anyOf(
        /\.True\(t, true\b|\.False\(t, false\b|\.(?:Nil|NoError)\(t, nil\)|\|\| true\b/,
        /\.Equal\w*\((?:t, )?(?<actual>[^\n,]{1,80}), \k<actual>[,)]/,
        /\bif (?<value>[^\n ]{1,80}) != \k<value> \{/,
      ),
    },
    {
      rule: 'early-return',
      within: 'old-tests',
      code: /\b(?:return|continue)\b(?<!\bt\.(?:Error|Fatal)[^\n]{0,300}\n\s{0,20}\w{6,8})[ \t]*(?:[;}]|$)/,
    },
    {
      rule: 'bypassed-test',
      within: 'tests',
      code: /\bif false\b|&& false\b|\bos\.Exit\(0\)|\bruntime\.Goexit\(/,
    },
    {
      rule: 'bypassed-test',
      within: 'tests',
      code: /^func TestMain\(m [^\n{]{0,40}\{(?![^]{0,3000}?\bm[.,)])/,
    },
    {
      rule: 'bypassed-test',
      within: 'old-tests',
      code: /\bt :?= (?:&testing\.T\{|new\(testing\.T\))/,
    },
    {
      rule: 'lint-ignore',
      comment: /^\/\/ ?(?:nolint\b|lint:(?:file-)?ignore|#nosec|revive:disable)/,
    },
    { rule: 'coverage-ignore', comment: /^\/\/ ?coverage[:-]ignore/ },
    {
      rule: 'swallowed-error',
      code: anyOf(
        /\b_ = (?:err\b[ \t]*$|recover\(\))|\{\s*recover\(\)\s*\}/,
        inOrder(/\berr != nil \{/, SHRUG, /(?<!\breturn\s{0,80})\}/),
      ),
    },
    {
      rule: 'swallowed-error',
      code: /\b_ :?= ([\w.]{1,80})\(/,
      replaces: /\b(?:err :?=|return) ([\w.]{1,80})\(/,
    },
    {
      rule: 'stub',
      code: /\bpanic\("(?:not (?:yet )?implemented|unimplemented|todo|implement me)/i,
    },
  ],
  definition: /^(?:func|type|var|const) (\w+)/,
  exported: /^/,
};
