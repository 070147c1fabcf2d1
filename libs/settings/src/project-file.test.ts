import { configSchema, NO_PROJECT, starterFile } from '@echelon/domain';
import { tempDir } from '@echelon/testing';
import { describe, expect, it } from '@jest/globals';
import { parseProjectFile, Settings } from './index';

const FILE = `# Ours
setup: npm ci
checks:
  - npm test # quick
  - { run: npm run ui, resource: display, services: [] }
services:
  db: { start: serve, ready: ping, variables: { PORT: 5432 } }
protected: [./ci/]
bring:
  files: [.env]
  variables:
`;

it.each([FILE, `\uFEFF${FILE.replaceAll('\n', '\r\n')}`])(
  'reads a file as it is saved %#',
  (text) => {
    expect(parseProjectFile(text)).toEqual({
      project: {
        ...{ setup: ['npm ci'], checks: ['npm test', 'npm run ui'], protected: ['ci'] },
        ...{ resources: ['display'], brought: null },
        needs: [{ command: 'npm run ui', resource: 'display', services: [] }],
        services: [
          {
            name: 'db',
            start: 'serve',
            ready: 'ping',
            readySeconds: 60,
            variables: { PORT: '5432' },
          },
        ],
      },
      bring: { files: ['.env'], variables: [] },
    });
  },
);

it.each(['', '# Nothing\n', 'setup:\nchecks:\n  # - make\nservices:\nbring:\n'])(
  'takes %j as saying nothing',
  (text) => {
    expect(parseProjectFile(text).project).toEqual(NO_PROJECT);
  },
);

it.each([
  ['sandbox: { allowedHosts: [a] }', /^the top level: "sandbox" is not a key here. Use setup,/],
  ['setup: [a\nchecks: b', /line 2.*Indent with spaces/],
  ['setup:\n  - echo a: b', /^setup\[0\]: Give a command as text, in quotes/],
  ['checks: [true]', /^checks\[0\].run: Give a command as text/],
  ['checks: [{ run: a, services: db }]', /^checks\[0\].services: "db" is not a service/],
  ['services: { db: { start: a } }', /^services.db.ready: Give a command/],
  ['services: { "a b": { start: a, ready: b } }', /Use up to 40 lower-case/],
  ['bring: { files: [../a] }', /^bring.files\[0\]: "..\/a" contains/],
  ['bring: { files: [/etc/a] }', /is absolute/],
  ['bring: { variables: [A=b] }', /^bring.variables\[0\]: Use letters/],
  ['protected: ["*.md"]', /is a glob/],
])('refuses %j', (text, problem) => {
  expect(parseProjectFile(text)).toEqual({ problems: [expect.stringMatching(problem)] });
});

describe('the starter file', () => {
  const starter = (files) => starterFile((name) => files[name] ?? null);

  it.each([
    [{}, null, null],
    [
      { 'package.json': '{"scripts":{"test":"a","lint":"b"}}', 'package-lock.json': '' },
      ['npm ci'],
      ['npm run lint', 'npm run test'],
    ],
    [
      { 'package.json': '{"packageManager":"pnpm@9.0.0"}' },
      ['npm install --global --prefix ~/.local pnpm@9.0.0', 'pnpm install --frozen-lockfile'],
      null,
    ],
    [{ 'package.json': '{', Makefile: 'test: all\n' }, ['npm install'], ['make test']],
    [
      {
        'pyproject.toml':
          '[project]\r\n[project.optional-dependencies]\r\ntest = []\r\n[tool.a]\r\ndev = 1',
      },
      ["python3 -m venv .venv && .venv/bin/pip install -e '.[test]' pytest"],
      ['.venv/bin/python -m pytest'],
    ],
  ])('has the commands for %j', (files, setup, checks) => {
    expect(parseProjectFile(starter(files)).project).toMatchObject({ setup, checks });
  });

  it.each([
    ['', { 'pnpm-lock.yaml': '', '.tool-versions': 'nodejs 22\r\npnpm 9.1.0\r\n' }, / pnpm@9.1.0$/],
    ['', { 'pnpm-lock.yaml': "lockfileVersion: '6.0'" }, / pnpm@8$/],
    ['', { 'pnpm-lock.yaml': "lockfileVersion: '9.0'" }, / pnpm@10$/],
    ['', { 'yarn.lock': '', '.tool-versions': 'yarn 4.1.0' }, / yarn@1$/],
    ['yarn@1.22.22', {}, / yarn@1.22.22$/],
    ['yarn@4.1.0', {}, /^npm install --global .* corepack$/],
    ['pnpm@9.0.0+sha512.ab', {}, /^npm install --global .* corepack$/],
    ['pnpm@9; false', {}, / pnpm@9$/],
  ])('first installs the package manager for %j and %j', (packageManager, files, command) => {
    const text = starter({ 'package.json': JSON.stringify({ packageManager }), ...files });

    expect(parseProjectFile(text).project.setup[0]).toMatch(command);
  });

  it('has examples that are valid', () => {
    const { project, bring } = parseProjectFile(starter({}).replace(/^# (?![A-Z])/gm, ''));

    expect([project.services[0].name, bring.files]).toEqual(['db', ['.env']]);
  });
});

describe("the operator's side", () => {
  const hosts = (sandbox) => configSchema.parse({ sandbox }).sandbox.allowedHosts;

  it('adds hosts and mirrors to the defaults, unless they are dropped', () => {
    const added = { allowedHosts: ['a.test'], mirrors: { npm: 'https://b.test/npm' } };

    expect(hosts(added)).toEqual([...hosts({}), 'a.test', 'b.test:443']);
    expect(hosts({ ...added, defaultHosts: false })).toEqual(['a.test', 'b.test:443']);
  });

  it.each([
    [{ allowedVariables: ['ANTHROPIC_API_KEY'] }, "Echelon's own"],
    [{ allowedVariables: ['DATABASE_URL'] }, "Echelon's own"],
    [{ mirrors: { pypi: 'https://me:pw@a.test' } }, 'Take the login out'],
    [{ mirrors: { npm: 'a.test' } }, 'Give a URL'],
    [{ allowedHosts: ['https://a.test'] }, 'Give one host'],
    [{ allowedHosts: ['a*.test'] }, 'Give one host'],
  ])('refuses %j', (sandbox, problem) => {
    expect(() => hosts(sandbox)).toThrow(problem);
  });

  it('makes a key only where one process does all the work', () => {
    const dataDir = tempDir();
    const env = { DATABASE_URL: 'postgres://made-up' };
    const keyOf = (only, more) => new Settings({ dataDir, only }, { ...env, ...more }).secretKey();

    expect(keyOf()).toMatch(/^[\w-]{43}$/);
    expect(keyOf()).toBe(keyOf());
    expect(keyOf(['gateway'])).toBeNull();
    expect(keyOf(['gateway'], { ECHELON_SECRET_KEY: 'k'.repeat(32) })).toBe('k'.repeat(32));
    expect(() => keyOf(undefined, { ECHELON_SECRET_KEY: 'short' })).toThrow('too short');
  });
});
