import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { configSchema } from '@echelon/domain';
import { startMockModel } from '@echelon/mock-model';
import { freePort, tempDir } from '@echelon/testing';
import { isolatedGit } from '@echelon/workspace';
import { describe, expect, it } from '@jest/globals';
import { checkDisk, checkGit, checkModels, listToolchains } from '.';

const saying = (check, cause) => cause && { check, message: expect.stringMatching(cause) };

it.each([
  [null, /Cannot run git.*Install git/],
  ['git version 2.31.9', /2\.31\.9" is too old\. Install/],
  ['git version 2.32.0 (Apple Git-132)', null],
  ['git version 3.0.0', null],
])('git that says %j', async (version, cause) => {
  const PATH = tempDir();
  if (version) writeFileSync(join(PATH, 'git'), `#!/bin/sh\necho '${version}'\n`, { mode: 0o755 });

  expect(await checkGit(isolatedGit().with({ PATH }))).toEqual(saying('git', cause));
});

it.each([
  ['', 1, null],
  ['', 2 ** 40, /less than \d+ MB free\. Free some space/],
  ['gone', 1, /Cannot use the data folder/],
])('the folder %j, asked for %d MB', async (name, minFreeMb, cause) => {
  expect(await checkDisk(join(tempDir(), name), minFreeMb)).toEqual(saying('disk', cause));
});

it('lists the toolchains on PATH', async () => {
  expect(await listToolchains()).toContain('node');
});

describe('the key and the models', () => {
  const config = configSchema.parse({
    tiers: [
      { label: 'big', models: ['claude-opus-5-6', 'alias'] },
      { label: 'small', models: ['claude-haiku-5-5'] },
    ],
    prices: { alias: { input: 1, output: 1, cacheWrite: 1, cacheRead: 1 } },
  });
  const check = async (apiBaseUrl, more = {}) => {
    const settings = { apiKey: 'made-up', apiBaseUrl, config, tiers: ['big', 'small'], ...more };
    return (await checkModels(settings)).map((defect) => defect.tier ?? defect.check);
  };
  const BIG = { missingModels: ['claude-opus-5-6', 'alias'] };

  it.each([
    ['all is well', {}, {}, []],
    ['there is no key', {}, { apiKey: null }, ['key']],
    ['the key is rejected', { rejectedKeys: ['made-up'] }, {}, ['access']],
    ['a chain has only a model that is not listed', { missingModels: ['claude-opus-5-6'] }, {}, []],
    ['a chain has no model', BIG, {}, ['big']],
    ['that chain is for other workers', BIG, { tiers: ['small'] }, []],
  ])('when %s', async (_, options, settings, expected) => {
    const mock = await startMockModel(options);

    expect(await check(mock.url, settings).finally(() => mock.close())).toEqual(expected);
    expect(mock.calls).toEqual([]);
  });

  const list = [200, { data: [{ id: 'listed' }] }];
  const error = (status, type) => [status, { type: 'error', error: { type, message: 'No.' } }];

  it.each([
    ['has no such routes', () => error(404, 'not_found_error'), []],
    ['guards unknown routes', () => [401, { message: 'Unauthorized' }], []],
    ['answers with something else', () => [200, { hello: 'world' }], []],
    ['is overloaded', () => error(529, 'overloaded_error'), []],
    ['has only the list', (id) => (id ? error(404, 'not_found_error') : list), []],
    ['fails after the list', (id) => (id ? error(500, 'api_error') : list), []],
    [
      'says that a model is retired',
      (id) => (id ? [200, { lifecycle: id.includes('haiku') ? 'retired' : 'deprecated' }] : list),
      ['small'],
    ],
  ])('behind a proxy that %s', async (_, answer, expected) => {
    const proxy = createServer(({ url }, response) => {
      const [status, body] = answer(/models\/([^?]+)/.exec(url)?.[1]);
      response.writeHead(status, { 'content-type': 'application/json', connection: 'close' });
      response.end(JSON.stringify(body));
    });
    await once(proxy.listen(0, '127.0.0.1'), 'listening');

    const found = await check(`http://127.0.0.1:${proxy.address().port}`).finally(() =>
      proxy.close(),
    );

    expect(found).toEqual(expected);
  });

  it('when nothing answers', async () => {
    expect(await check(`http://127.0.0.1:${await freePort()}`)).toEqual([]);
  });
});
