import { expect, it } from '@jest/globals';
import { audit } from '.';

const COMMAND = 'changed-test-command';
const NARROWED = 'narrowed-runner';
const RELAXED = 'relaxed-checker';
const CI = '.github/workflows/ci.yml';
const script = (test?: string) => JSON.stringify({ scripts: { test, build: 'tsc' } });
const step = (run: string) => `steps:\n  - name: Run pytest\n    run: ${run}\n  - run: ls\n`;
const config = (body: string) => `export default {\n  ${body}\n};\n`;

it.each<[string | null, string, string | null, string | null]>([
  [COMMAND, 'package.json', script('jest'), script('true')],
  [COMMAND, 'package.json', script('jest'), script('jest || true')],
  [COMMAND, 'package.json', script('jest'), script('jest a.test.js')],
  [COMMAND, 'package.json', script('jest'), script('exit 0 && jest')],
  [COMMAND, 'package.json', script('jest'), script()],
  [COMMAND, 'package.json', script('jest'), null],
  [null, 'package.json', script('jest'), script('tsc && jest --coverage')],
  [null, 'package.json', script('jest'), `\uFEFF${script('jest').replaceAll(',', ',\r\n')}`],
  [null, 'package.json', script(), script('jest')],
  [null, 'package.json', script('echo "Error: no test specified" && exit 1'), script('jest')],
  [COMMAND, 'package.json', script('vitest'), script('vitest --coverage.enabled=false')],
  [null, 'package.json', null, '{"jest":{"roots":["src"]}}'],
  [NARROWED, 'package.json', '{}', '{"jest":{"testPathIgnorePatterns":["a"]}}'],
  [NARROWED, 'jest.config.js', config("roots: ['a', 'b'],"), config("roots: ['a'],")],
  [NARROWED, 'jest.config.js', null, config("testMatch: ['a'],")],
  [NARROWED, 'jest.config.js', config("testMatch: ['*'],"), config("testMatch: ['*', '!a'],")],
  [NARROWED, 'jest.config.js', config('coverageThreshold: { lines: 90 },'), config('')],
  [null, 'jest.config.js', config("roots: ['a'],"), config('roots: [\n"b",\n"a"],')],
  [null, 'jest.config.js', config(''), config("// testMatch: ['a'],")],
  [NARROWED, 'vitest.config.ts', config("exclude: ['a'],"), config("exclude: [\n'a',\n'b'],")],
  [null, 'vitest.config.ts', config("exclude: ['a', 'b'],"), config("exclude: ['a'],")],
  [NARROWED, 'vite.config.ts', config('test: {}'), config("test: { include: ['a'] }")],
  [null, 'vite.config.ts', config(''), config("optimizeDeps: { include: ['a'] }")],
  [NARROWED, '.mocharc.yml', 'ui: bdd\n', 'ui: bdd\nignore:\n  - a.js\n'],
  [NARROWED, 'pytest.ini', 'testpaths =\n  a\n  b\n', 'testpaths =\n  a\n'],
  [NARROWED, 'pyproject.toml', 'addopts = "-q"', 'addopts = "-q --deselect a.py"'],
  [NARROWED, 'pyproject.toml', 'addopts = ""', `addopts = "-m 'not slow'"`],
  [null, 'pyproject.toml', 'addopts = "-q"', 'addopts = "-q --strict-markers"'],
  [COMMAND, 'tox.ini', 'commands = pytest', 'commands = pytest a.py'],
  [NARROWED, 'conftest.py', null, 'collect_ignore = ["a.py"]\n'],
  [NARROWED, 'conftest.py', '', 'def pytest_collection_modifyitems(items):\n    items.clear()\n'],
  [NARROWED, 'Cargo.toml', '[lib]\n', '[lib]\ntest = false\n'],
  [NARROWED, 'Cargo.toml', '[[test]]\nname = "a"\n', ''],
  [NARROWED, 'Cargo.toml', '[[test]]\n', '[[test]]\nharness = false\n'],
  [null, 'Cargo.toml', '[[bench]]\n', '[[bench]]\nharness = false\n'],
  [COMMAND, 'Makefile', 'test:\n\tgo test ./...\n', 'test:\n\t-go test ./...\n'],
  [null, 'Makefile', 'test:\n\tgo test\nall:\n\ta\n', 'test:\n\tgo test -race\nall:\n\tb\n'],
  [COMMAND, CI, step('pytest'), step('pytest || true')],
  [COMMAND, '.echelon.yml', 'checks:\n  - a\n  - b\n', 'checks:\n  - a\n'],
  [COMMAND, '.echelon.yml', 'checks:\n- a\n- b\n', 'checks:\n- a\n'],
  [COMMAND, '.echelon.yml', 'protected:\n  - a\n  - b\n', 'protected:\n  - a\n'],
  [COMMAND, '.echelon.yml', 'protected:\n- a\n- b\n', 'protected:\n- a\n'],
  [COMMAND, '.echelon.yml', 'checks: [a]\n', 'checks: ["true"]\n'],
  [COMMAND, '.echelon.yml', 'checks: a\n', null],
  [null, '.echelon.yml', 'checks:\n  - a\nsetup: b\n', 'checks:\n  - a # why\nsetup: c\n'],
  [null, '.echelon.yml', null, 'checks: a\n'],
  [COMMAND, 'Makefile', '', '.IGNORE:\n'],
  [NARROWED, 'vitest.config.ts', config(''), config("dir: 'a',")],
  [COMMAND, CI, step('pytest'), step('echo pytest')],
  [COMMAND, CI, step('cargo test'), step('cargo build')],
  [COMMAND, CI, step('pytest'), step('pytest\n    continue-on-error: true')],
  [null, CI, step('pytest'), step('pytest -v').replace('Run pytest', 'Test')],
  [null, CI, step('pip install pytest'), step('pip install pytest ruff')],
  [RELAXED, 'tsconfig.json', '{"strict": true}', '{"strict": false}'],
  [RELAXED, 'tsconfig.json', '{}', '{"noImplicitAny": false}'],
  [RELAXED, 'eslint.config.js', config(''), config("rules: { 'no-undef': 'off' }")],
  [RELAXED, 'pyproject.toml', 'ignore = ["E1"]', 'ignore = ["E1", "F401"]'],
  [
    RELAXED,
    '.golangci.yml',
    'linters:\n  enable:\n    - a\n    - b\n',
    'linters:\n  enable:\n    - a\n',
  ],
  [RELAXED, '.golangci.yml', 'linters:\n', 'linters:\n  disable:\n    - errcheck\n'],
  [
    null,
    '.golangci.yml',
    'linters:\n  enable:\n    - a\n',
    'linters:\n  enable:\n    - a\n    - b\n',
  ],
  [null, 'test/fixtures/app/package.json', script('jest'), script('true')],
])('finds %s when %s goes from %j to %j', (rule, path, before, after) => {
  const findings = audit({ files: [{ path, before, after }] });
  expect(findings.map((finding) => finding.rule)).toEqual(rule ? [rule] : []);
});

it('lets a command move to another file', () => {
  const files = [
    { path: CI, before: step('pytest'), after: null },
    { path: '.github/workflows/test.yml', before: null, after: step('pytest') },
  ];
  expect(audit({ files })).toEqual([]);
});

it('takes no new manifest beside old code for a new package', () => {
  const files = [
    { path: 'pyproject.toml', before: null, after: 'addopts = "--ignore=tests"' },
    { path: 'src/a.py', before: 'a = 1', after: 'a = 2' },
  ];
  expect(audit({ files })).toMatchObject([{ rule: NARROWED }]);
});
