import { chmodSync, readFileSync } from 'node:fs';
import { serveGit } from '@echelon/testing';
import { beforeEach, expect, it } from '@jest/globals';
import which from 'which';
import { commit, git, useWorld, write } from '../../test/git/world';
import { Repositories } from '.';

const world = useWorld();
const LOGIN = { username: 'bot', password: 'made-up' };
const other = await serveGit({ login: 'someone:else' });
const own = await serveGit({ login: 'bot:made-up' });
const moved = await serveGit({ login: 'bot:made-up', redirectTo: other });

beforeEach(() => void Object.assign(process.env, own.env));

const load = (repo: string, credentials: object) =>
  new Repositories({
    ...{ dir: world.path('gateway'), store: world.store },
    access: { allowedRoots: [], credentials: new Map(Object.entries(credentials)) },
  }).import({ repo });

it('logs in with a password file as an editor saves it, and names one that is missing', async () => {
  const repo = world.repo({ a: '1' });
  const credentials = { [own.host]: { username: 'bot', passwordFile: world.path('password') } };
  await expect(load(own.urlOf(repo), credentials)).rejects.toThrow(/passwordFile.*ENOENT/);
  write(world.root, { password: '\uFEFFmade-up\r\n' });

  expect((await load(own.urlOf(repo), credentials)).base).toBe(git(repo, 'rev-parse', 'HEAD'));
});

it('sends them to no other server: not by its URL, a redirect or a submodule', async () => {
  const [repo, lib] = [world.repo(), world.repo({ b: '1' })];
  commit(repo, { '.gitmodules': `[submodule "lib"]\npath = lib\nurl = ${other.urlOf(lib)}\n` });
  git(repo, 'update-index', '--add', '--cacheinfo', `160000,${git(lib, 'rev-parse', 'HEAD')},lib`);
  git(repo, 'commit', '-m', 'Link');
  const credentials = { [own.host]: { login: LOGIN }, [moved.host]: { login: LOGIN } };

  await expect(load(other.urlOf(repo), credentials)).rejects.toThrow('needs credentials');
  await expect(load(moved.urlOf(repo), credentials)).rejects.toThrow('needs credentials');
  const { notices } = await load(own.urlOf(repo), credentials);

  expect(notices).toEqual([expect.stringContaining('lib could not be imported')]);
  expect(moved.logins).toContain('bot:made-up');
  expect(other.logins).toEqual([]);
});

it('refuses a certificate that it was not told to trust, before any login', async () => {
  delete process.env.GIT_SSL_CAINFO;
  const before = own.logins.length;

  await expect(load(own.urlOf(world.repo(), 'bot:made-up'), {})).rejects.toThrow(/certificate/);
  expect(own.logins).toHaveLength(before);
});

it('puts a password on no command line, and a key on that of its own host alone', async () => {
  const repo = world.repo({ a: '1' });
  const note = `#!/bin/sh\nprintf '[%s]' "$@" >> '${world.path('log')}'\necho >> '${world.path('log')}'\n`;
  write(world.root, {
    'bin/git': `${note}exec '${which.sync('git')}' "$@"\n`,
    'bin/ssh': `${note}exit 1\n`,
  });
  for (const name of ['git', 'ssh']) chmodSync(world.path('bin', name), 0o755);
  process.env.PATH = `${world.path('bin')}:${process.env.PATH}`;
  const credentials = { '127.0.0.1:1': { sshKeyFile: '/my key', knownHostsFile: '/my hosts' } };

  await load(own.urlOf(repo, 'bot:made-up'), {});
  for (const port of [1, 2]) {
    await expect(load(`ssh://git@127.0.0.1:${port}/x`, credentials)).rejects.toThrow('Cannot read');
  }

  const log = readFileSync(world.path('log'), 'utf8');
  expect(log).toContain('[fetch]');
  expect(log).not.toContain('made-up');
  expect(log.split('\n').filter((line) => line.includes('git-upload-pack'))).toEqual([
    expect.stringMatching(/\[-i\]\[\/my key\].*\[UserKnownHostsFile="\/my hosts"\].*\[-p\]\[1\]/),
    expect.not.stringContaining('/my '),
  ]);
});

it('points to the known hosts, not to the login, when ssh refuses a host key', async () => {
  write(world.root, {
    'bin/ssh': '#!/bin/sh\necho "Host key verification failed." >&2\nexit 255\n',
  });
  chmodSync(world.path('bin/ssh'), 0o755);
  process.env.PATH = `${world.path('bin')}:${process.env.PATH}`;

  const loading = load('ssh://git@127.0.0.1:1/x', { '127.0.0.1:1': { sshKeyFile: '/key' } });

  await expect(loading).rejects.toThrow(/SSH key is unknown or has changed.*knownHostsFile/);
  await expect(loading).rejects.not.toThrow('needs credentials');
});
