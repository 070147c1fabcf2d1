import { statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { tempDir } from '@echelon/testing';
import { expect, it } from '@jest/globals';
import { Settings, SetupError, tokenFrom } from '.';

const CONFIG = `# Two tiers.
tiers:
  - label: big
    models: [claude-opus-5-6]
  - label: small
    models: [claude-haiku-5-5]
ceilings:
  dayUsd: 50
`;

function settingsWith(text, flags = {}, env = {}) {
  const dataDir = tempDir();
  if (text !== null) writeFileSync(join(dataDir, 'config.yml'), text);
  return new Settings({ dataDir, ...flags }, env);
}

it.each([
  ['as typed', CONFIG],
  ['with a byte-order mark and CRLF', `\ufeff${CONFIG.replaceAll('\n', '\r\n')}`],
])('reads a config %s', (_, text) => {
  expect(settingsWith(text)).toMatchObject({
    tiers: ['big', 'small'],
    config: { ceilings: { dayUsd: 50 } },
  });
});

it.each([null, '', '# Nothing yet.\n', 'ceilings:\n  # dayUsd: 5\n'])(
  'has working defaults with the config %j',
  (text) => {
    expect(settingsWith(text)).toMatchObject({
      tiers: ['fable', 'opus', 'sonnet', 'haiku'],
      sandboxEnabled: true,
      concurrency: 16,
    });
  },
);

it.each([
  ['tiers: [', {}, {}, /config\.yml.*line 1/s],
  ['roles:\n  execute: gold\n', {}, {}, /roles\.execute: "gold" is not a tier/],
  [null, {}, { ECHELON_CONFIG: '/no/such.yml' }, /\/no\/such\.yml.*ECHELON_CONFIG/],
  [null, { only: ['planer'] }, {}, /"planer".*planner/],
  [null, { only: ['planner'] }, {}, /Set DATABASE_URL/],
  [null, { tiers: ['gold'] }, {}, /"gold".*fable/],
  [null, {}, { ECHELON_SANDBOX: 'no' }, /ECHELON_SANDBOX.*on, off/],
  [null, {}, { REDIS_URL: 'localhost:6379' }, /REDIS_URL must be a URL/],
])('names the cause and the fix of a bad set-up %#', (text, flags, env, message) => {
  const load = () => settingsWith(text, flags, env);

  expect(load).toThrow(SetupError);
  expect(load).toThrow(message);
});

it('makes one private token, unless it is given one', () => {
  const dataDir = join(tempDir(), 'new');

  const token = tokenFrom(dataDir, {});

  expect(token).toMatch(/^[\w-]{43}$/);
  expect([tokenFrom(dataDir, {}), tokenFrom(dataDir, { ECHELON_TOKEN: 'given' })]).toEqual([
    token,
    'given',
  ]);
  expect(statSync(join(dataDir, 'token')).mode & 0o077).toBe(0);
});

it('uses no GitHub token that commands are given, and hides its file from them', () => {
  const env = { GITHUB_TOKEN: 'made-up', NPM_TOKEN: 'made-up' };
  const config =
    '{ github: { tokenFile: /run/token }, sandbox: { allowedVariables: [NPM_TOKEN] } }';
  const sharing = settingsWith(config, {}, env);

  expect([settingsWith(null, {}, env).githubToken, sharing.githubToken]).toEqual(['made-up', null]);
  expect(sharing.privatePaths()).toContain('/run/token');
});

it("keeps the values of Echelon's secrets from commands, but not those of its other variables", () => {
  const config = 'sandbox: { allowedVariables: [SHARED] }';
  const sharing = (name) => settingsWith(config, {}, { [name]: 'on', SHARED: 'on' }).variables;

  expect(sharing('ECHELON_SANDBOX')).toEqual({ SHARED: 'on' });
  expect(() => sharing('ANTHROPIC_API_KEY')).toThrow(/SHARED has the value of ANTHROPIC_API_KEY/);
});
