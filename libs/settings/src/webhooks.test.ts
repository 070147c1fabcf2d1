import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { tempDir } from '@echelon/testing';
import { expect, it } from '@jest/globals';
import { Settings } from '.';

const KEY = Buffer.alloc(32, 'hidden');
const ADDRESS = 'https://ci.example.com/hidden';
const ENV = {
  ECHELON_WEBHOOK_MY_CI_URL: `${ADDRESS}\r\n`,
  ECHELON_WEBHOOK_MY_CI_SECRET: `whsec_${KEY.toString('base64')}`,
};

function settingsWith({ config = 'webhooks:\n  - name: my-ci\n', env = {}, only = undefined }) {
  const dataDir = tempDir();
  writeFileSync(join(dataDir, 'config.yml'), config);
  return new Settings({ dataDir, only }, { ...ENV, DATABASE_URL: 'postgres://db', ...env });
}

it('needs only a name in the config', () => {
  expect(settingsWith({}).webhooks).toMatchObject([
    { name: 'my-ci', format: 'standard', url: ADDRESS, keys: [KEY], events: { length: 4 } },
  ]);
});

it.each([
  { when: 'the config has none', config: '' },
  { when: 'they are off', env: { ECHELON_WEBHOOKS: 'off', ECHELON_WEBHOOK_MY_CI_URL: '' } },
  { when: 'the process has no gateway', only: ['planner'], env: { ECHELON_WEBHOOK_MY_CI_URL: '' } },
])('has no endpoint when $when', (given) => {
  expect(settingsWith(given).webhooks).toEqual([]);
});

const url = (value) => ({ env: { ECHELON_WEBHOOK_MY_CI_URL: value } });
const secret = (value) => ({ env: { ECHELON_WEBHOOK_MY_CI_SECRET: value } });

it('asks for no variable until the endpoints are used', () => {
  expect(settingsWith(url('')).config.webhooks).toHaveLength(1);
});

it.each([
  [url(''), /no address. Set ECHELON_WEBHOOK_MY_CI_URL/],
  [url('ci.example.com/hidden'), /must be an https or http URL/],
  [url('https://me:hidden@ci.example.com'), /no user or password/],
  [secret(''), /no secret to sign with. Set ECHELON_WEBHOOK_MY_CI_SECRET/],
  [secret('hidden'.repeat(8)), /must be "whsec_"/],
  [secret('whsec_hidden'), /24 to 64 bytes/],
  [{ config: `webhooks: [{ name: ci, url: "${ADDRESS}" }]` }, /webhooks\[0\].url: It is a secret/],
  [{ config: `webhooks: "${ADDRESS}"` }, /Give a list/],
  [{ config: 'webhooks: [{ name: ci }, { name: ci }]' }, /a name of its own/],
  [{ config: 'webhooks: [{ name: My.CI }]' }, /lower-case letters/],
  [{ config: 'webhooks: [{ name: ci, events: [run.done] }]' }, /run.needs_person/],
  [
    { config: 'sandbox: { allowedVariables: [HOOK] }', env: { HOOK: ADDRESS } },
    /HOOK has the value of ECHELON_WEBHOOK_MY_CI_URL/,
  ],
])('refuses %j, and quotes no secret', (given, reason) => {
  expect(() => settingsWith(given).webhooks).toThrow(reason);
  expect(() => settingsWith(given).webhooks).not.toThrow(/hidden/);
});
