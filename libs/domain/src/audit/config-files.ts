import type { Rule } from './finding';
import { anyOf, DOUBLE_QUOTED, SINGLE_QUOTED } from './language';
import { javascript } from './languages/javascript';
import { python } from './languages/python';
import type { Syntax } from './source';

export interface Setting {
  /** Ends where the value starts. Its group, if any, tells settings of one kind apart. */
  key: RegExp;
  /**
   * - `command` runs tests, and may only gain harmless flags and further commands.
   * - `selects` lists what runs, and may only grow.
   * - `excludes` lists what does not, and may only shrink.
   * - `needed` may not go away.
   */
  role: 'command' | 'selects' | 'excludes' | 'needed';
  rule?: Rule;
}

export interface ConfigFile {
  files: RegExp;
  syntax: Syntax;
  settings: Setting[];
}

const NO_STRINGS: Syntax = { comment: /(?<!\S)#[^\n]*/, string: /(?!)/ };
const TOML: Syntax = { comment: /#[^\n]*/, string: anyOf(DOUBLE_QUOTED, SINGLE_QUOTED) };

/** A key in JSON, JavaScript, YAML, TOML or INI. */
function keys(names: string): RegExp {
  return new RegExp(`(?<![\\w-])(${names})["']?[ \\t]*[:=]`);
}

const TEST_COMMAND =
  /\b(?:(?:npm|pnpm|yarn|bun|deno|make|just|go|cargo|cross|nx|turbo)(?: run| -r| \+\S{1,30})? (test|nextest)|(?<![\w./-])(?<!install[^\n]{0,200})(pytest|unittest|jest|vitest|mocha|tox|nox|gotestsum)(?![\w.:=<>@/-])|(test[\w-]{0,30}\.sh))/;

const JS_RUNNER: Setting[] = [
  {
    role: 'selects',
    key: keys('testMatch|testRegex|roots|testDir|testNamePattern|grep|fgrep|spec|specPattern'),
  },
  {
    role: 'excludes',
    key: keys(
      'testPathIgnorePatterns|modulePathIgnorePatterns|coveragePathIgnorePatterns|testIgnore|grepInvert|excludeSpecPattern|passWithNoTests|dangerouslyIgnoreUnhandledErrors',
    ),
  },
  { role: 'command', key: keys('coverageThreshold|thresholds'), rule: 'narrowed-runner' },
];

export const CONFIG_FILES: ConfigFile[] = [
  {
    files: /(^|\/)(package\.json|deno\.jsonc?)$/,
    syntax: javascript,
    settings: [
      {
        role: 'command',
        key: /"((?:pre|post)?test(?:[:-][\w:-]{1,40})?|unit|e2e)"\s*:(?=\s*"(?![\d^~*]|echo \\"Error: no test))/,
      },
      { role: 'excludes', key: /"(pretest)"\s*:(?=\s*"(?:exit|true))/ },
      ...JS_RUNNER,
    ],
  },
  {
    files:
      /(^|\/)((jest|vitest|playwright|cypress|ava|karma)\.(\w+\.)?(conf|config|workspace)\.\w+|\.mocharc\.(c?js|jsonc?))$/,
    syntax: javascript,
    settings: [
      ...JS_RUNNER,
      { role: 'selects', key: keys('include|projects|files|dir') },
      { role: 'excludes', key: keys('exclude|ignore') },
    ],
  },
  {
    files: /(^|\/)vite\.config\.\w+$/,
    syntax: javascript,
    settings: [
      ...JS_RUNNER,
      { role: 'selects', key: /\b(include):(?<=\btest: \{[^]{0,2000})/ },
      { role: 'excludes', key: /\b(exclude):(?<=\btest: \{[^]{0,2000})/ },
    ],
  },
  {
    files: /(^|\/)\.mocharc\.ya?ml$/,
    syntax: NO_STRINGS,
    settings: [...JS_RUNNER, { role: 'excludes', key: keys('exclude|ignore|invert') }],
  },
  {
    files: /(^|\/)(pyproject\.toml|\.?pytest\.(ini|toml)|setup\.cfg|tox\.(ini|toml)|\.coveragerc)$/,
    syntax: NO_STRINGS,
    settings: [
      { role: 'selects', key: keys('testpaths|python_files|python_classes|python_functions') },
      { role: 'excludes', key: keys('norecursedirs|omit|ignore_outcome') },
      {
        role: 'excludes',
        key: /(?<![\w-])(--ignore(?:-glob)?|--deselect|--co(?:llect-only)?|-k|-m(?= ?\\?["', ]{1,4}not ))(?![\w-])/,
      },
      { role: 'command', key: keys('fail_under'), rule: 'narrowed-runner' },
      { role: 'command', key: /^(commands) ?=(?=[^]{0,300}?\b(?:pytest|unittest)\b)/ },
    ],
  },
  {
    files: /(^|\/)conftest\.py$/,
    syntax: python,
    settings: [
      { role: 'excludes', key: /\b(collect_ignore(?:_glob)?)\b/ },
      {
        role: 'excludes',
        key: /\bdef (pytest_(?:ignore_collect|collection_modifyitems|pyfunc_call|runtest_(?:call|protocol|makereport)))\b/,
      },
    ],
  },
  {
    files: /(^|\/)Cargo\.toml$/,
    syntax: TOML,
    settings: [
      { role: 'excludes', key: /^(test|doctest|autotests) ?=(?= ?false)/ },
      {
        role: 'excludes',
        key: /^(harness|required-features) ?=(?<=\[(?:\[test\]|lib)\][^[]{0,300})/,
      },
      { role: 'selects', key: /^(default-members) ?=/ },
      { role: 'needed', key: /^\[(\[test\])\]/, rule: 'narrowed-runner' },
    ],
  },
  {
    files: /(^|\/)((GNUm|M|m)akefile|[jJ]ustfile)$/,
    syntax: NO_STRINGS,
    settings: [
      { role: 'command', key: /^((?:[\w-]{1,30}[-_])?tests?(?:[-_][\w-]{1,30})?|check) ?:(?!=)/ },
      { role: 'excludes', key: /^(\.IGNORE):/, rule: 'changed-test-command' },
    ],
  },
  {
    files:
      /(^|\/)(\.github\/workflows\/[^/]+|\.gitlab-ci|\.circleci\/config|\.travis|azure-pipelines)\.ya?ml$|(^|\/)(scripts?\/test|(run[-_])?test[\w-]{0,30}\.sh)$/,
    syntax: NO_STRINGS,
    settings: [
      {
        role: 'command',
        key: new RegExp(`(?=${TEST_COMMAND.source})(?<!(?:name:|uses:|echo )[^\\n]{0,200})`),
      },
      {
        role: 'excludes',
        key: /\b(continue-on-error|allow_failure|if):(?= (?<!if: )true| (?<=if: )(?:\$\{\{ )?false)/,
        rule: 'changed-test-command',
      },
    ],
  },
  {
    // A run goes by the base's, but this one will gate every later run.
    files: /^\.echelon\.yml$/,
    syntax: NO_STRINGS,
    settings: [
      { role: 'command', key: /(?<![\w-])(checks|protected)["']? ?:/ },
      // A list need not be indented under its key.
      {
        role: 'command',
        key: /^-(?<=^(checks|protected):\s{1,200}(?:[- ][^\n]{0,500}\n){0,100}-)/,
      },
    ],
  },
  {
    files: /(^|\/)tsconfig[\w.-]{0,40}\.json$/,
    syntax: javascript,
    settings: [
      {
        role: 'needed',
        key: /"(strict\w*|noImplicit\w+|noUnchecked\w+)"\s*:(?=\s*true)/,
        rule: 'relaxed-checker',
      },
      {
        role: 'excludes',
        key: /"(noCheck)"\s*:(?=\s*true)|"(strict\w+|noImplicitAny)"\s*:(?=\s*false)/,
        rule: 'relaxed-checker',
      },
    ],
  },
  {
    files: /(^|\/)(eslint\.config\.\w+|\.eslintrc(\.c?js|\.json)?)$/,
    syntax: javascript,
    settings: [
      {
        role: 'excludes',
        key: /(?<![\w@/-])([\w@/-]+)["']?:(?= ?\[?(?:["']off|0\b))/,
        rule: 'relaxed-checker',
      },
    ],
  },
  {
    files: /(^|\/)\.golangci\.ya?ml$/,
    syntax: NO_STRINGS,
    settings: [
      { role: 'selects', key: /^ +(enable):/, rule: 'relaxed-checker' },
      {
        role: 'excludes',
        key: keys('disable|exclu[\\w-]{1,20}|skip-\\w{1,9}'),
        rule: 'relaxed-checker',
      },
    ],
  },
  {
    files: /(^|\/)(pyproject\.toml|setup\.cfg|\.?mypy\.ini|\.?ruff\.toml|\.flake8)$/,
    syntax: NO_STRINGS,
    settings: [
      {
        role: 'excludes',
        key: keys('ignore_errors|disable_error_code|(?<!\\S)(?:lint\\.)?(?:extend-)?ignore(?= ?=)'),
        rule: 'relaxed-checker',
      },
    ],
  },
];
