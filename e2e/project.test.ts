import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { describeWith, startNpmRegistry, until } from '@echelon/testing';
import { showsReads } from '@echelon/workspace';
import { afterAll, describe, expect, it } from '@jest/globals';
import { BIN } from './support/bin';
import { filesOn, makeRepository, writeFiles } from './support/repository';
import { leaf, leaves, nodeIn, told, useStack } from './support/stack';

const registry = await startNpmRegistry();
afterAll(() => registry.close());
const stack = useStack({
  config: { sandbox: { defaultHosts: false, mirrors: { npm: registry.url } } },
});

const declaring = (project, files = {}) => ({ '.echelon.yml': JSON.stringify(project), ...files });
const downloads = () => registry.requests.filter((path) => path.endsWith('.tgz')).length;

async function logOf(run, outcome) {
  const { stepId } = (await stack.events(run.id, 'step.ended')).findLast(
    (event) => event.outcome === outcome,
  );
  return (await stack.request('GET', `/v1/runs/${run.id}/steps/${stepId}/log`)).body;
}

describe('setup', () => {
  it('supplies a package and an ignored .env to agents and checks, and commits neither', async () => {
    const files = declaring(
      { setup: 'npm install --no-audit', checks: 'node test.js', bring: { files: '.env' } },
      {
        '.gitignore': '.env\n',
        'package.json': '{ "dependencies": { "answer": "1.0.0" } }',
        'test.js': `console.log('got', require('answer'), require('fs').readFileSync('.env', 'utf8'))`,
      },
    );
    const { path } = makeRepository(files);
    writeFiles(path, { '.env': 'PORT=3000' });
    const attempts = [{ run: ['node test.js'], write: { 'a.txt': '' } }];

    const run = await stack.run(
      { root: { children: [leaf('a', { owns: ['.'], attempts })] } },
      { repo: path },
    );

    expect(filesOn(run)).toEqual({ ...files, 'a.txt': '' });
    expect(told(stack.calls('exec').at(-1))).toContain('got 42 PORT=3000');
    expect(await logOf(run, 'checked')).toContain('got 42 PORT=3000');
    expect(nodeIn(run, 'root/a').attempts).toBe(1);
  });

  it('installs once for sixteen leaves', async () => {
    const check = `node -e 'require("answer")'`;
    const children = leaves(16).map(({ key }) =>
      leaf(key, { checks: [check], attempts: [{ run: [check], write: { [`${key}.txt`]: '' } }] }),
    );
    const files = {
      'package.json': '{ "name": "b", "dependencies": { "answer": "1" } }',
      'src/a': '',
    };
    const goal = { setup: ['npm install --no-audit'], checks: [check] };
    const before = downloads();

    const run = await stack.run({ files, goal, root: { children } }, { maxConcurrency: 16 });

    expect(Object.keys(filesOn(run))).toHaveLength(18);
    // Where reads cannot be seen, it is once for each tree: the base, each leaf's, and the whole.
    expect(downloads() - before).toBe((await showsReads(stack.dir)) ? 1 : 18);
  });

  it('that fails on the base asks a person, before any attempt', async () => {
    const files = declaring({ setup: 'echo no luck; exit 3', checks: 'true ' });

    const run = await stack.run({ files, root: { children: [leaf('a')] } });

    expect(run.attention).toMatchObject([
      { kind: 'escalation', message: expect.stringContaining('code 3') },
    ]);
    expect(await logOf(run, 'baselined')).toContain('no luck');
    expect(stack.calls('exec')).toEqual([]);
  });

  it("that a leaf's change broke fails its check", async () => {
    const files = declaring({ setup: 'bash setup.sh' }, { 'setup.sh': '' });
    const attempts = ['echo no luck; exit 3', 'true'].map((text) => ({
      write: { 'setup.sh': text },
    }));

    const run = await stack.run({
      files,
      root: { children: [leaf('a', { checks: ['true'], attempts })] },
    });

    expect(nodeIn(run, 'root/a')).toMatchObject({ status: 'done', attempts: 2 });
    expect(told(stack.calls('exec').at(-1))).toMatch(/It works without this change[^]*no luck/);
  });

  it('that fails for another reason costs no attempt', async () => {
    const files = declaring(
      { setup: 'npm install --no-audit' },
      { 'package.json': '{ "name": "c", "dependencies": { "answer": "1" } }' },
    );
    const attempts = [{ write: { 'package.json': '{ "dependencies": { "answer": "^1" } }' } }];
    const children = [leaf('a', { checks: ['true'], attempts })];
    const before = downloads();
    // From the moment that the base has been set up.
    registry.isDown = () => downloads() > before;

    const { id } = await stack.submit({ files, root: { children } }, { maxAttempts: 1 });
    const delayed = await until(
      async () => (await stack.events(id)).find((event) => JSON.stringify(event).includes('E404')),
      'setup to fail',
    ).finally(() => (registry.isDown = () => false));
    const run = await stack.atRest(id);

    expect(JSON.stringify(delayed)).toContain('errored');
    expect(run.status).toBe('succeeded');
    expect(nodeIn(run, 'root/a').attempts).toBe(1);
  });
});

describe('checks', () => {
  it('that fail and then pass are reported as flaky', async () => {
    const flaky = 'test -e once || { touch once; exit 1; }';

    const run = await stack.run(
      { root: { children: [leaf('a', { checks: [flaky] })] } },
      { maxAttempts: 1 },
    );

    expect(run.status).toBe('succeeded');
    expect(run.caveats).toContainEqual(expect.stringContaining(`Flaky: \`${flaky}`));
  });

  it('are all tried on the base', async () => {
    const run = await stack.run({
      files: declaring({ checks: ['exit 1', 'exit 0', 'exit 2'] }),
      root: { children: [leaf('a')] },
    });

    const [{ baseline }] = await stack.events(run.id, 'baseline.tried');
    expect(baseline.failures.map(({ command }) => command)).toEqual(['exit 1', 'exit 2']);
  });

  it('take turns at an exclusive resource', async () => {
    const stamp = `node -p 'Date.now()'`;
    const check = `${stamp}; sleep 0.3; ${stamp}`;
    const files = declaring({ checks: [{ run: check, resource: 'display' }] });

    const run = await stack.run({ files, root: { children: leaves(4, { checks: [check] }) } });

    const ended = (await stack.events(run.id, 'step.ended')).filter(
      ({ outcome }) => outcome === 'checked',
    );
    const logs = await Promise.all(
      ended.map(({ stepId }) => stack.request('GET', `/v1/runs/${run.id}/steps/${stepId}/log`)),
    );
    const times = logs
      .map(({ body }) => body.match(/^\d{13}$/gm))
      .sort()
      .flat();
    expect(times).toHaveLength(10);
    expect(times).toEqual(times.toSorted());
  });
});

describeWith(['sandbox', 'postgres'], 'a PostgreSQL service', () => {
  it('serves checks, and an agent that starts it', async () => {
    const query = `psql -At "$DATABASE_URL" -c "SELECT 'got ' || 6 * 7"`;
    const db = {
      start: `PATH=$(pg_config --bindir):$PATH
        initdb --no-sync -U postgres -A trust "$SERVICE_DIR"
        exec postgres -F -D "$SERVICE_DIR" -k '' -p 54872`,
      ready: 'pg_isready -h 127.0.0.1 -p 54872 -U postgres',
      variables: { DATABASE_URL: 'postgres://postgres@127.0.0.1:54872/postgres' },
    };
    const attempts = [{ run: [`start_services && ${query}`], write: { 'a.txt': '' } }];

    const run = await stack.run({
      files: declaring({ checks: query, services: { db } }),
      root: { children: [leaf('a', { attempts })] },
    });

    expect(run.status).toBe('succeeded');
    expect(await logOf(run, 'checked')).toContain('got 42');
    expect(told(stack.calls('exec').at(-1))).toMatch(/services: db \(DATABASE_URL\)[^]*got 42/);
  });
});

describe('the project file', () => {
  const submit = (repo) => stack.request('POST', '/v1/runs', { prompt: 'Work.', repo });

  it.each([
    [{ sandbox: { allowedHosts: ['example.test'] } }, '"sandbox" is not a key'],
    [{ bring: { variables: ['PATH'] } }, 'add it to sandbox.allowedVariables'],
    [{ bring: { variables: ['ANTHROPIC_API_KEY'] } }, "Echelon's own"],
    [{ bring: { files: ['.echelon.yml'] } }, 'is not ignored'],
  ])('refuses the run for %j', async (project, problem) => {
    const { status, body } = await submit(makeRepository(declaring(project)).path);

    expect([status, body.detail]).toEqual([400, expect.stringContaining(problem)]);
  });

  it.each([
    [{}, 'is not in the commit'],
    [declaring({ bring: { files: ['.env'] } }), 'differs from the one in the commit'],
  ])('counts only as committed, and the run says so %#', async (files, notice) => {
    const { path } = makeRepository(files);
    writeFiles(path, declaring({ checks: 'exit 1' }));

    const run = await stack.run({ root: { children: [leaf('a')] } }, { repo: path });

    expect(run.status).toBe('succeeded');
    expect(run.notices).toContainEqual(expect.stringContaining(notice));
  });

  it('is written by `echelon init`, which never overwrites', async () => {
    const { path } = makeRepository({ 'go.mod': '', 'sub/a': '' });
    const init = () =>
      promisify(execFile)(process.execPath, [BIN, 'init'], { cwd: join(path, 'sub') });
    const text = () => readFileSync(join(path, '.echelon.yml'), 'utf8');

    await init();
    expect(text()).toContain('\n  - go test ./...\n');

    writeFiles(path, { '.echelon.yml': 'mine' });
    await expect(init()).rejects.toMatchObject({
      code: 2,
      stderr: expect.stringContaining('exists'),
    });
    expect(text()).toBe('mine');
  });
});
