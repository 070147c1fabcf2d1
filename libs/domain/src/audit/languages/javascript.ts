import { anyOf, DOUBLE_QUOTED, inOrder, type Language, SHRUG, SLASH_COMMENT } from '../language';

export const javascript: Language = {
  files: /\.[cm]?[jt]sx?$/,
  testFiles:
    /[._-](test|spec|cy|test-d|e2e)\.\w+$|(^|\/)(__tests__\/|(tests?|specs?|e2e)[/.]|test-)/,
  collectedFiles: /[._-](test|spec|cy|test-d)\.\w+$|(^|\/)__tests__\//,
  comment: SLASH_COMMENT,
  string: anyOf(
    DOUBLE_QUOTED,
    // After a letter, it is an apostrophe in JSX.
    /'(?<!\w')(?:[^'\\\n]|\\[^])*'?/,
    /`(?:[^`\\$]|\\[^]|\$\{(?:[^`{}]|`[^`]{0,300}`|\{[^{}`]{0,100}\}){0,300}\}|\$)*`?/,
    /\/(?<=(?:[(,=:[!&|?;]|=>|return)\s{0,20}\/)(?![*/>])(?:[^/\\\n[]|\\.|\[(?:[^\]\\\n]|\\.)*\]?)*\/?/,
  ),
  testCase:
    /(?<![\w$.])(?:t\.|Deno\.)?(?:[xf]?it|x?test|specify)(?:\.(?:only|skip|todo|concurrent|serial|sequential|failing|fails|fixme))*(?:\.(?:each|for|skipIf|runIf)\b|\(\s*(?:['"`]((?:[^\n\\]|\\.){0,200}?)['"`]\s*[,)+])?)/,
  body: 'bracket',
  table: /\.(?:each|for)(?:<[^\n(]{0,200}>)?\(\s*\[|\bfor \(const [^\n]{1,80}? of \[/,
  guard: anyOf(
    /\b(?:if|while|setTimeout) ?\(|\bof \[\]\)|\[\]\.forEach\(|&& (?=expect|assert|t\.)/,
    /\bfunction [\w$]+ ?\(|\b(?:const|let|var) [\w$]+ = (?:async )?(?:\(\) ?=>|function\b)/,
  ),
  assertion: anyOf(
    /(?<![\w$])(?!expect\.(?:any|not|\w+(?:Containing|Matching)))(?:expect|assert|verify)\w*(?:\.\w+){0,2}(?:<[^\n(]{0,200}>)?\(/,
    /\.should[.(]/,
    /\bt\.(?:is|not|ok|notOk|true|false|truthy|falsy|pass|fail|same|match|has|error|like|regex|snapshot|throws\w*|rejects|\w*[eE]qual|strictSame)\(/,
  ),
  looseAssertion: anyOf(
    /\.(?:toBeDefined|toBeTruthy|not\.toBe(?:Null|Undefined))\(\)|\(expect\.any(?:thing)?\(/,
    /\.toBeGreaterThanOrEqual\(0\)|^expect\(typeof |\.to\.(?:exist|be\.ok)\b/,
    /^(?:assert(?:\.ok)?|t\.(?:ok|truthy))\([\w.]+(?: !==? (?:undefined|null))?\)/,
  ),
  partialAssertion:
    /\.(?:not\.to(?:Be|Equal)\(|to(?:Contain|Match(?:Object)?\(|Be(?:Greater|Less|Close|Instance)|Throw(?:Error)?\(\)|HaveBeenCalled\(\))|not\w*Equal\(|match\()|Containing\(|\bexpect\.any| \|\| /,
  markers: [
    {
      rule: 'skipped-test',
      within: 'tests',
      code: anyOf(
        /\b(?:it|test|describe|suite|context|specify|this|t|ctx)(?:\s*\.\w+)?\s*(?:\.|\[['"`])(?:skip|todo|skipIf|runIf|fixme|failing|fails)\b/,
        /(?<![\w$.])(?:x(?:it|test|describe|context|specify)[.(]|pending\(|test\.fail\()/,
        /\b(?:it|test|describe|suite)\([^\n]{1,200}?,\s*\{[^{}]{0,100}?\b(?:skip|todo)\s*:(?!\s*false)/,
      ),
    },
    {
      rule: 'focused-test',
      within: 'tests',
      code: anyOf(
        /\b(?:it|test|describe|suite|context|specify)(?:\s*\.\w+)?\s*(?:\.|\[['"`])only\b/,
        /(?<![\w$.])f(?:it|describe)\(\s*['"`]|\{\s*only\s*:\s*true/,
      ),
    },
    {
      rule: 'vacuous-assertion',
      within: 'tests',
      code: anyOf(
        /\bexpect\((?<value>[^\n]{1,80}?)\)\.(?:toBe|to(?:Strict)?Equal|to\.(?:deep\.)?equal)\(\k<value>\)/,
        /\.(?:\w*[eE]qual|is|same)\((?<actual>[^\n,]{1,80}), ?\k<actual>[,)]/,
        /\bexpect\((?:true|1)\)\.toBe(?:Truthy|Defined)\(|\b(?:assert|assert\.ok|t\.ok)\(true\)/,
        /\|\| ?true[,)]/,
        /(?<!\.)\bexpect\([\d+* -]{1,40}\)\.to\w+\(\d*\)|[eE]qual\([\d+* -]{1,40}, ?\d+\)/,
      ),
    },
    {
      rule: 'early-return',
      within: 'old-tests',
      code: /\breturn(?: (?:undefined|true|done\(\)|Promise\.resolve\(\)|['"]skip[^\n]{0,40}))?[ \t]*(?:[;}]|$)/,
    },
    {
      rule: 'bypassed-test',
      within: 'tests',
      code: anyOf(
        /\b(?:if|while) ?\((?:false|0)(?:\)| &&)|\bfalse && |\bprocess\.exit\(0?\)/,
        /\b(?:const|let|var|function|global(?:This)?\.) ?(?:expect|assert) ?(?:\(|= ?(?:\([^\n()]{0,40}\) ?=>|function))/,
      ),
    },
    { rule: 'bypassed-test', within: 'old-tests', code: /\bcatch\s*(?:\(\w*(?:: \w+)?\)\s*)?\{/ },
    {
      rule: 'type-ignore',
      comment: /^[/*\s]+@ts-(?:ignore|nocheck|expect-error)|^[/*\s]+\$FlowFixMe/,
    },
    {
      rule: 'lint-ignore',
      comment:
        /^[/*\s]+(?:(?:es|ox)lint-disable|biome-ignore|tslint:disable|deno-lint-ignore|eslint [\w@/-]+: ?["']?(?:off|0))/,
    },
    {
      rule: 'coverage-ignore',
      comment:
        /^[/*\s]+(?:(?:istanbul|[cv]8) ignore(?! stop| end)|node:coverage (?:ignore|disable))/,
    },
    {
      rule: 'swallowed-error',
      code: anyOf(
        inOrder(
          /\bcatch\s*(?:\([^()]{0,80}\)\s*)?\{|\.catch\(\s*(?:function ?)?(?:\([^()]{0,80}\)|\w+) ?(?:=> ?)?\{/,
          anyOf(SHRUG, /\s*void \w+;?\s*/),
          /\}/,
        ),
        /\.catch\(\s*(?:(?:\([^()]{0,80}\)|\w+) ?=>\s*(?:undefined|null|void 0|\[\]|\(\{\}\))|noop)\s*\)/,
      ),
    },
    {
      rule: 'stub',
      code: /\bthrow new \w*Error\(\s*['"`](?:not (?:yet )?implemented|unimplemented|todo)/i,
    },
  ],
  definition:
    /^(?:export (?:default )?)?(?:declare )?(?:abstract |async )?(?:function\*?|class|const|let|var|interface|type|enum) ([\w$]+)(?![\w$]| = require\()/,
  exported: /^export (?!default)/,
  imports:
    /^import (?:type )?([\w$\s,{}*]{1,2000}?) from\b|^(?:const|let|var) ([\w$\s,{}:]{1,500}?) = require\(/,
  reexports: /^import (?:\* as )?React from/,
};
