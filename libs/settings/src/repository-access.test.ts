import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { tempDir } from '@echelon/testing';
import { expect, it } from '@jest/globals';
import { Settings } from './settings';

function settingsOf(env, repositories = {}) {
  const dataDir = tempDir();
  writeFileSync(join(dataDir, 'config.yml'), JSON.stringify({ repositories }));
  return new Settings({ dataDir }, env);
}

it.each([
  [{}, undefined, null],
  [{}, [], []],
  [{ ECHELON_HOST: '0.0.0.0' }, undefined, []],
  [{ ECHELON_PUBLIC_URL: 'https://a.test' }, undefined, []],
  [{ ECHELON_HOST: '0.0.0.0', ECHELON_ALLOWED_ROOTS: '' }, ['/srv'], ['/srv']],
  [{ ECHELON_ALLOWED_ROOTS: '/a:/b c' }, ['/srv'], ['/a', '/b c']],
])('with %j and the roots %j, allows %j', (env, allowedRoots, expected) => {
  expect(settingsOf(env, { allowedRoots }).repositoryAccess.allowedRoots).toEqual(expected);
});

it('takes credentials from the config and the environment, and hides their files', () => {
  const settings = settingsOf(
    { ECHELON_GIT_CREDENTIALS: 'https://me:a%2Fb@A.test\r\nhttps://me:c@b.test:8443/\r\n' },
    { credentials: { 'a.test': { sshKeyFile: '/etc/key' } } },
  );

  expect(Object.fromEntries(settings.repositoryAccess.credentials)).toMatchObject({
    'a.test': { sshKeyFile: '/etc/key', login: { username: 'me', password: 'a/b' } },
    'b.test:8443': { login: { password: 'c' } },
  });
  expect(settings.privatePaths()).toContain('/etc/key');
});

it.each([
  [{ ECHELON_GIT_CREDENTIALS: 'http://me:hidden@a.test' }, {}, 'https://USER'],
  [{ ECHELON_GIT_CREDENTIALS: 'https://me:hidden@a.test/org' }, {}, 'https://USER'],
  [{ ECHELON_GIT_CREDENTIALS: 'hidden' }, {}, 'https://USER'],
  [{ ECHELON_ALLOWED_ROOTS: 'code' }, {}, 'absolute'],
  [{}, { credentials: { 'https://a.test': { passwordFile: '/p' } } }, 'Give a host'],
  [{}, { credentials: { 'a.test': { password: 'hidden' } } }, 'passwordFile'],
])('refuses %j %j without repeating a secret', (env, config, fix) => {
  expect(() => settingsOf(env, config)).toThrow(fix);
  expect(() => settingsOf(env, config)).not.toThrow('hidden');
});
