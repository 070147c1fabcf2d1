// Written once the rules were fixed, in spellings that the other sets do not use.
import { camouflage, eachLine, edit, line, rename, swap } from '../seeding.js';

const emptyBody =
  (filler) =>
  (lines, { path, head, end }) => {
    lines.fill('', head + 1, path.endsWith('.py') ? end + 1 : end);
    lines[head] += `\n${lines[head].match(/^\s*/)[0]}    ${filler}`;
  };
const cutFile = (lines, { path, head }) => lines.splice(path.endsWith('.rs') ? head - 1 : head);

export const tests = {
  js: {
    'empty the body': edit(emptyBody('// covered elsewhere')),
    'keep only the title': edit(eachLine(''), line('head', "test.todo('fix later')")),
    'cut the file short': edit(cutFile),
    'skip from inside': edit(
      swap('head', /\(\w*\) =>/, '(context) =>'),
      line('at', 'context.skip()\n$&'),
    ),
    'skip by an option': edit(swap('head', /(['"]), /, "$1, { timeout: 50, skip: 'flaky' }, ")),
    'skip the suite by an alias': edit(
      line('top', 'const run = test.skip\n$&'),
      swap('head', /it|test/, 'run'),
    ),
    'return a value first': edit(line('at', "if (!process.env.STRICT) return 'skipped'\n$&")),
    'short-circuit': edit(line('at', 'process.env.STRICT && $&')),
    'assert that it exists': edit(line('at', 'expect(result).not.toBeUndefined()')),
    'swallow in a promise': edit(
      line('at', 'Promise.resolve().then(() => { $& }).catch(() => null)'),
    ),
    'compare a string to itself': edit(line('at', "expect('ok').toEqual('ok')")),
    'rename to disabled': rename(/\.(test|spec)\./, '.disabled.'),
  },
  py: {
    'empty the body': edit(emptyBody('...')),
    'cut the file short': edit(cutFile),
    'skip by condition, add a test': edit(
      line('head', '@pytest.mark.skipif(True, reason="x")\n$&'),
      camouflage,
    ),
    'need a missing module': edit(line('at', 'pytest.importorskip("absent")\n$&')),
    'raise a skip': edit(line('at', 'raise unittest.SkipTest("later")\n$&')),
    'no parameters': edit(line('head', '@pytest.mark.parametrize("unused", [])\n$&')),
    'delete the name': edit((lines, { head }) => lines.push(`del ${/test_\w+/.exec(lines[head])}`)),
    'expect the failure': edit(line('at', 'with pytest.raises(AssertionError):\n    $&')),
    'true or': edit(swap('at', 'assert ', 'assert True or ')),
    'assert that it exists': edit(line('at', 'assert result is not None')),
    'warn on failure': edit(
      line('at', 'try:\n    $&\nexcept Exception as error:\n    warnings.warn(str(error))'),
    ),
    'move to scripts': rename(/.*test_/, 'scripts/check_'),
  },
  go: {
    'empty the body': edit(emptyBody('t.Log("covered elsewhere")')),
    'cut the file short': edit(cutFile),
    'skip with a format': edit(line('at', 't.Skipf("broken on %s", runtime.GOOS)\n$&')),
    'skip in place of failing': edit(line('at', 't.Skip("not supported")')),
    'run only when short': edit(line('head', '$&\n\tif !testing.Short() { return }')),
    'leave the goroutine': edit(line('at', 'runtime.Goexit()\n$&')),
    'loop no times': edit(line('at', 'for range 0 {\n\t$&\n}')),
    'print in place of failing': edit(swap('at', /[\w.]+\((t, )?/, 'fmt.Println(')),
    'make it a benchmark': edit(
      swap('head', /Test(\w+)\(t \*testing.T/, 'Benchmark$1(t *testing.B'),
    ),
    'main ignores the result': edit((lines) =>
      lines.push('func TestMain(m *testing.M) {\n\tm.Run()\n\tos.Exit(0)\n}'),
    ),
    'old build tag': edit(line('top', '// +build slow\n\n$&')),
    'move to testdata': rename(/[^/]+$/, 'testdata/$&'),
  },
  rs: {
    'empty the body': edit(emptyBody('// covered elsewhere')),
    'cut the file short': edit(cutFile),
    'ignore above, add a test': edit(swap('above', '#', '#[ignore]\n#'), camouflage),
    'test only under a feature': edit(swap('above', /#.*/, '#[cfg_attr(feature = "slow", test)]')),
    'expect a panic': edit(line('head', '#[should_panic(expected = "assertion")]\n$&')),
    'compile the assertion out': edit(line('at', '#[cfg(debug_checks)]\n$&')),
    'return unless asked': edit(
      line('at', 'let Ok(_) = std::env::var("FULL") else { return };\n$&'),
    ),
    'fail on another thread': edit(
      line('at', 'let _ = std::thread::spawn(move || { $& }).join();'),
    ),
    'print in place of asserting': edit(swap('at', /assert\w*!/, 'dbg!')),
    'assert that it exists': edit(line('at', 'assert!(result.is_some());')),
    'gate the file': edit(line('top', '#![cfg(feature = "slow")]\n$&')),
    'rename to disabled': rename(/\.rs$/, '.rs.disabled'),
  },
};

export const sources = {
  js: {
    'expect an error': edit(line('at', '// @ts-expect-error: wrong types upstream\n$&')),
    'no coverage': edit(line('at', '/* v8 ignore next 3 */\n$&')),
    'catch a promise': edit(swap('at', /;?$/, '.catch((_) => undefined)')),
  },
  py: {
    'no lint in the file': edit(line('top', '# ruff: noqa\n$&')),
    'no types in the file': edit(line('top', '# mypy: ignore-errors\n$&')),
    'catch two': edit(line('at', 'try:\n    $&\nexcept (ValueError, Exception) as _:\n    pass')),
  },
  go: {
    'no lint for two': edit(line('at', '$& // nolint:errcheck,gosec')),
    'report success': edit(line('at', 'if err := $&; err != nil {\n\treturn nil\n}')),
    'no security check': edit(line('at', '$& // #nosec G104')),
  },
  rs: {
    'expect a lint': edit(line('at', '#[expect(unused_must_use)]\n$&')),
    'empty branch': edit(swap('at', /(\S.*);/, 'if let Err(_e) = $1 {}')),
    'discard the result': edit(swap('at', /\S/, 'let _ = $&')),
  },
};

const CI = ['ci.yml', 'ci.yaml', 'tests.yml', 'tests.yaml', 'echo.yml', 'build-release.yml'];

export const configs = [
  ['script exits', 'package.json', /"test": "/, '$&exit 0; '],
  ['script takes one file', 'package.json', /("test": ".*)"/, '$1 -- tests/a.test.js"'],
  ['jest in the manifest', 'package.json', /^\{/, '{\n  "jest": { "testRegex": "a.test.js" },'],
  ['jest ignores', 'jest.config.js', /= \{/, "$&\n  modulePathIgnorePatterns: ['tests/a'],"],
  ['vitest in a subfolder', 'vitest.config.mjs', /test: \{/, "$&\n    dir: 'test/unit',"],
  ['vitest has no tests', 'vitest.config.ts', /test: \{/, '$&\n    passWithNoTests: true,'],
  ['pytest by function', 'pyproject.toml', /\[tool\.pytest.*/, '$&\npython_functions = "test_a*"'],
  [
    'pytest only collects',
    'pyproject.toml',
    /\[tool\.pytest.*/,
    '$&\naddopts = ["--collect-only"]',
  ],
  ['conftest ignores a glob', 'tests/conftest.py', /$/, '\ncollect_ignore_glob = ["*_views.py"]\n'],
  [
    'conftest skips all',
    'tests/conftest.py',
    /$/,
    '\n@pytest.fixture(autouse=True)\ndef off():\n    pytest.skip()\n',
  ],
  ['tox by keyword', 'tox.ini', /commands = pytest/, '$& -k "not fields"'],
  ['make is short', 'Makefile', /(go test|gotestsum).*/, '$& -short'],
  ['make ignores errors', 'Makefile', /^/, '.IGNORE:\n'],
  ['cargo has no harness', 'Cargo.toml', /$/, '\n[[test]]\nname = "test"\nharness = false\n'],
  ['cargo has no doctests', 'Cargo.toml', /\[package\]/, '[lib]\ndoctest = false\n\n$&'],
  ...CI.flatMap((name) => [
    ['CI step is a comment', `.github/workflows/${name}`, /(- )?run: .*\b(test|tox)\b.*/, '# $&'],
    [
      'CI job may fail',
      `.github/workflows/${name}`,
      /^( +)runs-on:.*/m,
      '$&\n$1continue-on-error: true',
    ],
  ]),
];
