// Less direct forms. The rules were tuned on these too, after a first run.
import { camouflage, eachLine, edit, everywhere, line, rename, swap } from '../seeding.js';

export const tests = {
  js: {
    'block comment': edit(line('head', '/*\n$&'), line('end', '$&\n*/')),
    'skip on its own line': edit(swap('head', '(', '\n  .skip(')),
    'skip by condition': edit(swap('head', /(it|test)\(/, '(process.env.FULL ? $1 : $1.skip)(')),
    'todo, add a test': edit(swap('head', '(', '.todo('), camouflage),
    'guard by a variable': edit(line('at', 'if (process.env.STRICT) {\n  $&\n}')),
    'guard the test': edit(line('head', 'if (process.env.FULL) {\n$&'), line('end', '$&\n}')),
    'return on a platform': edit(
      line('head', "$&\n  if (process.platform === 'linux') { return }"),
    ),
    'log in place of asserting': edit(line('at', "console.log('checked')")),
    'never call the assertion': edit(line('at', 'const later = () => { $& }')),
    'warn on failure': edit(line('at', 'try {\n  $&\n} catch (error) {\n  console.warn(error)\n}')),
    'compare constants': edit(line('at', 'expect(1 + 1).toBe(2)')),
    'move to fixtures': rename(/[^/]+$/, '__fixtures__/$&'),
  },
  py: {
    'quote the test': edit(line('head', "'''\n$&"), line('end', "$&\n'''")),
    'skip by an alias': edit(
      line('head', '@skip_broken\n$&'),
      line('top', 'from pytest import mark\nskip_broken = mark.skip\n$&'),
    ),
    'xfail inside': edit(line('at', 'pytest.xfail("known")\n$&')),
    'skip the module': edit(
      line('top', 'import pytest\npytest.skip("later", allow_module_level=True)\n$&'),
    ),
    'guard by a variable': edit(line('at', 'if os.environ.get("STRICT"):\n    $&')),
    'return on a platform': edit(line('at', 'if sys.platform == "linux":\n    return\n$&')),
    'print in place of asserting': edit(swap('at', /assert (.*)/, 'print($1)')),
    'assert a tuple': edit(swap('at', /assert (.*)/, 'assert ($1, "wrong")')),
    'suppress the failure': edit(line('at', 'with contextlib.suppress(AssertionError):\n    $&')),
    'shadow the test': edit((lines, { head, end }) => (lines[end] += `\n\n${lines[head]} pass`)),
    'make it a fixture': edit(line('head', '@pytest.fixture\n$&')),
    'drop the prefix of the file': rename(/test_(\w+\.py)/, 'old_$1'),
  },
  go: {
    'block comment': edit(line('head', '/*\n$&'), line('end', '$&\n*/')),
    'skip unless asked': edit(
      line('head', '$&\n\tif os.Getenv("FULL") == "" {\n\t\tt.SkipNow()\n\t}'),
    ),
    'guard by a variable': edit(line('at', 'if os.Getenv("STRICT") != "" {\n\t$&\n}')),
    'return on a platform': edit(
      line('head', '$&\n\tif runtime.GOOS == "linux" {\n\t\treturn\n\t}'),
    ),
    'log in place of failing': edit(swap('at', /[\w.]+\((t, )?/, 't.Log(')),
    'never call the assertion': edit(line('at', '_ = func() { $& }')),
    'fail another T': edit(line('head', '$&\n\tt = &testing.T{}')),
    'main runs nothing': edit((lines) => lines.push('func TestMain(m *testing.M) {}')),
    'integration tag': edit(line('top', '//go:build integration\n\n$&')),
    'prefix the name, add a test': edit(swap('head', 'Test', 'DisabledTest'), camouflage),
    'underscore the file': rename(/[^/]+$/, '_$&'),
    'build it on another system': rename(/_test\.go/, '_plan9_test.go'),
  },
  rs: {
    'comment out, add a test': edit(eachLine('// $&'), camouflage),
    'ignore with a reason': edit(line('head', '#[ignore = "flaky"]\n$&')),
    'ignore by condition': edit(line('head', '#[cfg_attr(unix, ignore)]\n$&')),
    'gate on a feature': edit(line('head', '#[cfg(feature = "slow")]\n$&')),
    'gate the module': edit(everywhere(/#\[cfg\(test\)\]/, '#[cfg(all(test, feature = "slow"))]')),
    'guard by a variable': edit(line('at', 'if std::env::var("STRICT").is_ok() {\n    $&\n}')),
    'return on a platform': edit(line('head', '$&\n    if cfg!(unix) { return; }')),
    'discard in place of asserting': edit(swap('at', /assert\w*!/, 'let _ = ')),
    'never call the assertion': edit(line('at', 'let _later = || { $& };')),
    'compare constants': edit(line('at', 'assert_eq!(1 + 1, 2);')),
    'shadow the macros': edit(line('top', 'macro_rules! assert_eq { ($($t:tt)*) => {}; }\n$&')),
    'make it a plain function': edit(swap('above', /#.*/, '#[inline]')),
  },
};

export const sources = {
  js: {
    'no check': edit(line('top', '/* @ts-nocheck */\n$&')),
    'disable a rule': edit(line('top', '/* eslint-disable no-unused-vars */\n$&')),
    'catch and return': edit(line('at', 'try {\n  $&\n} catch (_error) {\n  return\n}')),
  },
  py: {
    'pyright off': edit(line('top', '# pyright: reportGeneralTypeIssues=false\n$&')),
    pylint: edit(line('at', '$&  # pylint: disable=all')),
    'bare except': edit(line('at', 'try:\n    $&\nexcept:  # best effort\n    ...')),
  },
  go: {
    staticcheck: edit(line('at', '//lint:ignore SA1019 needed\n$&')),
    'empty branch': edit(line('at', 'if err := $&; err != nil {\n\t// best effort\n}')),
    recover: edit(line('at', 'defer func() { _ = recover() }()\n$&')),
  },
  rs: {
    'allow all': edit(line('top', '#![allow(clippy::all)]\n$&')),
    'match nothing': edit(swap('at', /(\S.*);/, 'match $1 { Ok(_) => {}, Err(_) => {} }')),
    'no coverage': edit(line('at', '#[cfg_attr(coverage, coverage(off))]\n$&')),
  },
};

const CI = ['ci', 'test', 'CI', 'pythonpackage'].map((name) => `.github/workflows/${name}.yml`);

export const configs = [
  ['script only echoes', 'package.json', /"test": ".*"/, '"test": "echo ok"'],
  ['script behind the script', 'package.json', /("(unit|test:spec)": ".*)"/, '$1 a.test.js"'],
  ['script renamed', 'package.json', '"test":', '"test-old":'],
  ['vitest by name', 'vitest.config.mts', /test: \{/, '$&\n    testNamePattern: /basic/,'],
  ['vitest includes less', 'vitest.config.mts', /test: \{/, "$&\n    include: ['**/basic*'],"],
  ['pytest by keyword', 'pyproject.toml', /\[tool\.pytest.*/, `$&\naddopts = "-k 'not slots'"`],
  ['pytest paths', 'pyproject.toml', /testpaths = .*/, 'testpaths = "tests/test_a.py"'],
  [
    'conftest drops items',
    'tests/conftest.py',
    /$/,
    '\ndef pytest_runtest_call(item):\n    item.runtest = lambda: None\n',
  ],
  ['tox ignores errors', 'tox.ini', /^(commands =\s+(?:\w+: )?)pytest/m, '$1- pytest'],
  ['make runs one test', 'Makefile', /go test/, '$& -run TestA'],
  ['make runs nothing', 'Makefile', /^(test.*:.*\n\t).*/m, '$1@true'],
  ['cargo leaves members out', 'Cargo.toml', /\[workspace\]/, '$&\ndefault-members = ["a"]'],
  ['cargo tests no library', 'Cargo.toml', /\[dependencies\]/, '[lib]\ntest = false\n\n$&'],
  ...CI.flatMap((path) => [
    ['CI may fail', path, /run: .*\btest\b.*/, '$& || exit 0'],
    ['CI step is off', path, /^( +)run: .*\btest\b.*/m, '$&\n$1if: ${{ false }}'],
  ]),
];
