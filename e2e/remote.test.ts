import { existsSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describeWith, startPostgres, tempDir } from '@echelon/testing';
import { afterAll, afterEach, beforeAll, expect, it } from '@jest/globals';
import { agentAt } from './support/agent';
import { BIN } from './support/bin';
import { everythingIn } from './support/database';
import { GITHUB_TOKEN, MockGitHub } from './support/github';
import { idIn, person } from './support/person';
import { filesOn, git, makeRepository, writeFiles } from './support/repository';
import { leaf, Stack, TOKEN } from './support/stack';

const SECRET = 'made-up-in-file-77b2e0';
const QUICK = ['--no-previews', '--no-poll'];
const oneLeaf = { root: { children: [leaf('a')] } };

/** The only folder that the gateway may read. */
const onServer = makeRepository({ 'whose.txt': "the server's\n" });
const github = await MockGitHub.start();
const tokenFile = join(tempDir(), 'token');
writeFileSync(tokenFile, GITHUB_TOKEN);
const stack = new Stack({
  config: {
    repositories: { allowedRoots: [onServer.path] },
    github: { apiUrl: github.apiUrl, tokenFile },
  },
  env: { ...github.env, ECHELON_SECRET_KEY: 'made-up-secret-key-of-enough-length' },
});
const { echelon, type, dataDir, env } = person();
let postgres;

const login = (token) => {
  const child = echelon(['login', `${stack.url}/`]);
  child.stdin.end(`\uFEFF${token}\r\n`);
  return child;
};
const branchesIn = (path) =>
  git(path, 'for-each-ref', '--format=%(refname:short)').trim().split('\n');

beforeAll(async () => {
  postgres = await startPostgres();
  stack.extraEnv.DATABASE_URL = postgres.url;
  await stack.start();
  await login((await stack.client.access.createToken({ name: 'laptop', scope: 'agent' })).token);
});
afterEach(() => stack.cancelRuns());
afterAll(() => stack.stop().finally(() => postgres.stop()));

it("uploads a repository, and fetches back its branch and a station's, changing nothing else", async () => {
  const { path } = makeRepository({
    '.gitignore': '.env\n',
    '.echelon.yml': 'checks: grep -q API_KEY .env\nbring: { files: .env }',
  });
  writeFiles(path, { '.env': `API_KEY=${SECRET}\n`, 'draft.txt': 'mine\n' });
  const children = [leaf('a'), leaf('b', { dependsOn: ['a'] })];
  const stream = { needs: 'own-branch' };
  await stack.script({ root: { children: [{ key: 'api', stream, children }, leaf('c')] } });

  const { exitCode, stdout, stderr } = await echelon([
    'run',
    'Go',
    '--repo',
    path,
    '--json',
    ...QUICK,
  ]);

  expect([exitCode, stderr]).toEqual([
    0,
    expect.stringMatching(/Uploading 1 KB[^]*uncommitted[^]*uploaded too.*\.env[^]* merge /),
  ]);
  const run = JSON.parse(stdout);
  expect(run).toMatchObject({ repo: path, ref: 'main' });
  expect(branchesIn(path)).toEqual([run.branch, `${run.branch}--api`, 'main']);
  expect(filesOn(run)).toMatchObject({ 'a.txt': 'a\n', 'c.txt': 'c\n' });
  expect(git(path, 'status', '--short', '--branch')).toBe('## main\n?? draft.txt\n');
  expect((await stack.events(run.id))[0].actor).toBe('laptop');
  expect((await everythingIn(postgres.url)) + stack.output).not.toContain(SECRET);
});

it('fetches the partial branch of an upload that has stopped', async () => {
  const { path } = makeRepository();
  const failing = leaf('b', { checks: ['false'] });
  await stack.script({ root: { children: [leaf('a'), failing] } });
  const stuck = await echelon([
    'run',
    'Go',
    '--repo',
    path,
    '--max-attempts',
    '1',
    '--max-derisk-rounds',
    '0',
    ...QUICK,
  ]);

  const { stdout } = await echelon(['export', idIn(stuck), '--json'], {
    ECHELON_URL: stack.url,
    ECHELON_TOKEN: TOKEN,
  });

  expect(filesOn({ repo: path, branch: JSON.parse(stdout).branch })).toEqual({ 'a.txt': 'a\n' });
});

it('keeps the work when the repository has moved, for `fetch` to bring later', async () => {
  const [{ path }, moved] = [makeRepository({ 'kept.txt': 'kept\n' }), join(tempDir(), 'moved')];
  await stack.script(oneLeaf);
  const exec = stack.hold({ step: 'exec' });
  const running = echelon(['run', 'Go', '--repo', path, ...QUICK]);
  await exec.reached();
  renameSync(path, moved);
  exec.release();
  const done = await running;
  expect(done.stderr).toMatch(/kept on the gateway, but was not fetched[^]* fetch /);

  const fetched = await echelon(['fetch', idIn(done), '--repo', moved, '--json']);

  expect(filesOn(JSON.parse(fetched.stdout))).toEqual({ 'a.txt': 'a\n', 'kept.txt': 'kept\n' });
});

it('starts in a new repository, and the command that it prints checks the branch out', async () => {
  const folder = tempDir();
  await stack.script(oneLeaf);
  const { stdout } = await echelon(['run', 'Go', '--new-repo', ...QUICK]);

  await type(stdout, 'git fetch', {}, folder);

  expect(stdout).toContain('run this in an empty folder');
  expect(readFileSync(join(folder, 'a.txt'), 'utf8')).toBe('a\n');
});

it("opens a pull request on an upload's own remote, whose login is left behind", async () => {
  const repository = github.add();
  const { path } = repository.local;
  git(path, 'remote', 'set-url', 'origin', repository.url.replace('//', `//me:${SECRET}@`));
  await stack.script(oneLeaf);

  const { stdout, stderr } = await echelon(['run', 'Go', '--repo', path, '--pr', ...QUICK], {
    ECHELON_URL: stack.url,
    ECHELON_TOKEN: TOKEN,
  });

  expect(stdout).toContain(`Pull request: ${repository.url}/pull/1`);
  expect(branchesIn(path)).toContain(repository.pulls[0].head);
  expect((await everythingIn(postgres.url)) + stack.output + stderr).not.toContain(SECRET);
});

it("writes to no repository just because someone else's run names it", async () => {
  const { path, head } = makeRepository();
  const run = await stack.run(oneLeaf, { repo: path, upload: { base: null } });

  const { stdout } = await echelon(['watch', run.id]);

  expect(stdout).toContain('Nothing was pushed');
  expect(branchesIn(path)).toEqual(['main']);
  await expect(
    stack.client.submit({ prompt: 'Go', repo: path, upload: { base: head } }),
  ).rejects.toThrow('Upload it first');
});

describeWith(['linux', 'sandbox'], 'on another machine', () => {
  it('uploads even what has the path of a repository that the gateway could read', async () => {
    const { path } = makeRepository({ 'whose.txt': 'mine\n' });
    await stack.script(oneLeaf);
    const elsewhere = `bwrap --dev-bind / / --bind ${path} ${onServer.path} ${process.execPath} ${BIN}`;

    const { stdout } = await type(
      `${elsewhere} run Go --repo ${onServer.path} --json --no-previews`,
      'run',
    );

    expect(filesOn({ ...JSON.parse(stdout), repo: path })).toMatchObject({ 'whose.txt': 'mine\n' });
    expect(branchesIn(onServer.path)).toEqual(['main']);
  });
});

it('keeps a login private and to its own gateway, through a wrong token and until a logout', async () => {
  const file = join(dataDir, 'login.json');
  const saved = readFileSync(file, 'utf8');
  const [wrong, who, other] = await Promise.all([
    login('wrong'),
    echelon(['login']),
    echelon(['list'], { ECHELON_URL: stack.url.replace('127.0.0.1', 'localhost') }),
  ]);

  expect([wrong, who, other]).toMatchObject([
    { exitCode: 2, stderr: expect.stringContaining('does not accept the token') },
    { stdout: `Logged in to ${stack.url} as laptop, with the scope agent.` },
    { exitCode: 2, stderr: expect.stringContaining('did not accept the token') },
  ]);
  expect([readFileSync(file, 'utf8'), statSync(file).mode & 0o777]).toEqual([saved, 0o600]);

  await echelon(['logout']);
  expect(existsSync(file)).toBe(false);
});

it("uploads an agent's repository through MCP, and tells it how to fetch the branch", async () => {
  const { path } = makeRepository({ 'whose.txt': "the agent's\n" });
  await stack.script(oneLeaf);
  await login((await stack.client.access.createToken({ name: 'editor', scope: 'agent' })).token);
  const { read, atRest } = await agentAt(path, env);

  const { next, branch } = await atRest(await read('submit', { prompt: 'Add a' }));
  await type(next.split(': ').at(-1), ' fetch ');

  expect(filesOn({ repo: path, branch })).toEqual({ 'whose.txt': "the agent's\n", 'a.txt': 'a\n' });
});
