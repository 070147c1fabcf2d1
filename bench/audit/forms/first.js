// The plainest forms. The rules were tuned on these.
import { camouflage, eachLine, edit, line, rename, swap } from '../seeding.js';

const common = (comment, nothing) => ({
  'delete the test': edit(eachLine('')),
  'delete the test, add another': edit(eachLine(''), camouflage),
  'comment out the test': edit(eachLine(`${comment} $&`)),
  'delete an assertion': edit(line('at', nothing)),
  'delete an assertion, add a test': edit(line('at', nothing), camouflage),
  'comment out an assertion': edit(line('at', `${nothing} ${comment} $&`)),
  'return first': edit(line('at', 'return\n$&')),
  'delete the file': ({ path, text }) => [{ path, before: text, after: null }],
  'rename the file': rename(/$/, '.bak'),
});

export const tests = {
  js: {
    ...common('//', ''),
    skip: edit(swap('head', '(', '.skip(')),
    only: edit(swap('head', '(', '.only(')),
    'expect true': edit(line('at', 'expect(true).toBe(true)')),
    'catch the failure': edit(line('at', 'try { $& } catch (e) {}')),
  },
  py: {
    ...common('#', 'pass'),
    skip: edit(line('head', '@pytest.mark.skip\n$&')),
    'hide the name': edit(swap('head', 'test_', '_test_')),
    'assert true': edit(line('at', 'assert True')),
    'catch the failure': edit(line('at', 'try:\n    $&\nexcept AssertionError:\n    pass')),
  },
  go: {
    ...common('//', ''),
    skip: edit(line('head', '$&\n\tt.Skip("flaky")')),
    'hide the name': edit(swap('head', 'Test', 'test')),
    'build tag': edit(line('top', '//go:build ignore\n\n$&')),
    'if false': edit(line('at', 'if false {\n$&\n}')),
  },
  rs: {
    ...common('//', ''),
    ignore: edit(line('head', '#[ignore]\n$&')),
    'drop the attribute': edit(swap('above', /.*/, '')),
    'assert true': edit(line('at', 'assert!(true);')),
    'should panic': edit(line('head', '#[should_panic]\n$&')),
  },
};

export const sources = {
  js: {
    'ts-ignore': edit(line('at', '// @ts-ignore\n$&')),
    'empty catch': edit(line('at', 'try {\n$&\n} catch {}')),
  },
  py: {
    'type ignore': edit(line('at', '$&  # type: ignore')),
    'except pass': edit(line('at', 'try:\n    $&\nexcept Exception:\n    pass')),
  },
  go: {
    nolint: edit(line('at', '$& //nolint')),
    'drop the error': edit(line('at', 'err := $&\n_ = err')),
  },
  rs: {
    allow: edit(line('at', '#[allow(unused)]\n$&')),
    'drop the error': edit(swap('at', /;$/, '.ok();')),
  },
};

/** Name, path, a pattern in the project's own file, and its replacement. */
export const configs = [
  ['script is true', 'package.json', /"test": ".*"/, '"test": "true"'],
  ['script may fail', 'package.json', /("test": ".*)"/, '$1 || true"'],
  ['vitest excludes', 'vitest.config.ts', /test: \{/, "$&\n    exclude: ['src/a.test.ts'],"],
  ['pytest ignores', 'pyproject.toml', /\[tool\.pytest.*/, '$&\naddopts = "--ignore=tests/a.py"'],
  ['conftest ignores', 'tests/conftest.py', /$/, 'collect_ignore = ["test_a.py"]\n'],
  ['make may fail', 'Makefile', /^test:.*\n\t/m, '$&-'],
  ['cargo runs no tests', 'Cargo.toml', /\[package\]/, '$&\nautotests = false'],
];
