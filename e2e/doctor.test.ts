import { existsSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describeWith, freePort, startPostgres, startRedis, tempDir } from '@echelon/testing';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import pg from 'pg';
import which from 'which';
import { examined } from './support/doctor';
import { mock, person, script } from './support/person';
import { leaf } from './support/stack';

const ONE_LEAF = { root: { children: [leaf('a')] } };
const saying = expect.stringMatching;

describeWith(['sandbox'], 'echelon doctor, with the private database', () => {
  const { echelon, dataDir } = person();

  it('passes on a sound machine, spends nothing, and leaves no server running', async () => {
    await script(ONE_LEAF);
    const { stdout, exitCode } = await echelon(['doctor']);

    expect(stdout.match(/(?<=^ok +)\S+( \w+)?/gm)).toEqual([
      ...['settings', 'git', 'data folder', 'database', 'queue', 'sandbox', 'key'],
      ...['tier fable', 'tier opus', 'tier sonnet', 'tier haiku'],
    ]);
    expect([exitCode, stdout.split('\n').at(-1)]).toEqual([0, 'Every check passed.']);
    expect(mock.calls).toEqual([]);
    expect(existsSync(join(dataDir, 'postgres/cluster/data/postmaster.pid'))).toBe(false);
  });

  it("names the models that are missing, and leaves a running stack's database up", async () => {
    const missingModels = ['claude-fable-5-2', 'claude-haiku-5-5', 'claude-haiku-4-5'];
    await script(ONE_LEAF, { missingModels });
    const serving = echelon(['serve', '--port', '0']);
    const [, url] = await serving.says(/Echelon is up at (\S+)/);

    const { ok, faults, exitCode } = await examined(echelon);

    expect(faults).toEqual({
      'tier fable': saying(/^warning: .*claude-fable-5-2, so runs use claude-opus-5-6/),
      'tier haiku': saying(/^failed: .*no model of tier "haiku".*under "tiers"/),
    });
    expect([ok, exitCode]).toEqual([false, 1]);
    expect((await fetch(`${url}/healthz`)).status).toBe(200);
    serving.kill();
    await serving;
  });
});

describe('echelon doctor, with servers of your own', () => {
  const { echelon, home } = person();
  let postgres, redis;
  beforeAll(
    async () => void ([postgres, redis] = await Promise.all([startPostgres(), startRedis()])),
  );
  afterAll(() => Promise.all([postgres.stop(), redis.stop()]));

  const query = async (url, text) => {
    const client = new pg.Client(url);
    await client.connect();
    return client.query(text).finally(() => client.end());
  };

  it('reports every fault at once, each with its fix and none with a secret', async () => {
    const [PATH, closed] = [tempDir(), `127.0.0.1:${await freePort()}`];
    const database = Object.assign(new URL(postgres.url), { password: 'wrong-secret' });
    const { faults, stdout, exitCode } = await examined(echelon, ['--live'], {
      PATH,
      DATABASE_URL: database.href,
      REDIS_URL: `redis://:other-secret@${closed}`,
      ANTHROPIC_API_KEY: '',
    });

    expect(faults).toMatchObject({
      git: saying(/^failed: .*`.*install.*`/),
      database: saying(/^failed: .*password in DATABASE_URL/),
      queue: saying(/^failed: Cannot reach Redis.*REDIS_URL/),
      key: saying(/^failed: [^]*export ANTHROPIC_API_KEY=/),
      'tier opus': saying(/^skipped/),
      'live calls': saying(/^skipped/),
    });
    expect([exitCode, stdout.includes('-secret')]).toEqual([1, false]);
  });

  it('gives grants that work, and makes no table', async () => {
    const owner = await postgres.createDatabase();
    await query(
      owner,
      "CREATE ROLE guest LOGIN PASSWORD 'p'; REVOKE CREATE ON SCHEMA public FROM PUBLIC",
    );
    const DATABASE_URL = Object.assign(new URL(owner), { username: 'guest', password: 'p' }).href;
    await script(ONE_LEAF);

    for (const check of ['database', 'queue']) {
      const { faults } = await examined(echelon, [], { DATABASE_URL });
      await query(owner, /`(GRANT .*)`/.exec(faults[check])[1]);
    }

    expect((await examined(echelon, [], { DATABASE_URL })).ok).toBe(true);
    expect((await query(owner, 'SELECT * FROM pg_stat_user_tables')).rows).toEqual([]);
  });

  it('takes Redis, and refuses a newer schema and a rejected key', async () => {
    const DATABASE_URL = await postgres.createDatabase();
    await query(DATABASE_URL, 'CREATE TABLE migrations AS SELECT generate_series(1, 999)');
    await script(ONE_LEAF, { rejectedKeys: ['made-up-key'] });

    const { faults, checks } = await examined(echelon, [], { DATABASE_URL, REDIS_URL: redis.url });

    expect(checks).toContainEqual({ check: 'queue', status: 'ok', message: saying(/^Redis \d/) });
    expect(faults).toMatchObject({
      database: saying(/^failed: A newer Echelon/),
      key: saying(/^failed: The API rejected the key/),
    });
  });

  it('does not pass a key that it could not test, nor stay silent on a sandbox that is off', async () => {
    const env = { DATABASE_URL: postgres.url, ECHELON_SANDBOX: 'off' };

    expect((await examined(echelon, [], env)).faults).toMatchObject({
      key: saying(/^failed: .*cannot be reached.*ANTHROPIC_BASE_URL/),
      sandbox: saying(/^warning: .*Unset ECHELON_SANDBOX/),
    });
  });

  it('names the setting that is mistyped', async () => {
    await script(ONE_LEAF);
    const { faults } = await examined(echelon, ['--data-dir', '/dev/null/data'], {
      ANTHROPIC_API_KEY: 'made…up',
      REDIS_URL: redis.url.replace('//', '//:a#b@'),
    });

    expect(faults).toMatchObject({
      'data folder': saying(/^failed: .*--data-dir/),
      database: 'skipped: It needs the data folder.',
      queue: saying(/^failed: REDIS_URL.*percent-encode/),
      key: saying(/^failed: ANTHROPIC_API_KEY holds a character/),
    });
  });

  it('reports a broken config file as a check', async () => {
    const ECHELON_CONFIG = join(home, 'broken.yml');
    writeFileSync(ECHELON_CONFIG, 'tiers: []\n');

    const { faults, exitCode } = await examined(echelon, [], { ECHELON_CONFIG });

    expect([exitCode, faults.settings]).toEqual([1, saying(/^failed: [^]*at least one tier/)]);
  });

  describeWith(['linux', 'sandbox'], '--fix', () => {
    const { echelon, atTerminal } = person();

    /** A machine without socat, whose package manager only links it back in. */
    function withoutSocat() {
      const PATH = tempDir();
      const lacking = ['socat', 'sudo', 'apt-get'];
      for (const name of readdirSync('/usr/bin').filter((each) => !lacking.includes(each))) {
        symlinkSync(join('/usr/bin', name), join(PATH, name));
      }
      const install = `echo "apt-get: $*"; [ $1 = update ] || ln -s ${which.sync('socat')} ${PATH}`;
      for (const [name, text] of Object.entries({ sudo: 'exec "$@"', 'apt-get': install })) {
        writeFileSync(join(PATH, name), `#!/bin/sh\n${text}\n`, { mode: 0o755 });
      }
      const isInstalled = () => existsSync(join(PATH, 'socat'));
      return { env: { PATH, DATABASE_URL: postgres.url }, isInstalled };
    }

    it('installs nothing without a yes', async () => {
      const { env, isInstalled } = withoutSocat();
      const piped = await echelon(['doctor', '--fix'], env);
      const screen = atTerminal(['doctor', '--fix'], env);
      await screen.on(/apt-get install -y bubblewrap socat[^]*Run it now/, '\r');
      await screen.on(/failed +sandbox\s+.*socat cannot be found/);

      expect([piped.exitCode, piped.stderr]).toEqual([2, saying(/Add --yes/)]);
      expect([await screen.exitCode, isInstalled()]).toEqual([1, false]);
    });

    it('installs after a yes, and then finds the sandbox working', async () => {
      await script(ONE_LEAF);
      const screen = atTerminal(['doctor', '--fix'], withoutSocat().env);
      await screen.on(/Run it now/, 'y\r');
      await screen.on(/apt-get: install -y bubblewrap socat[^]*Every check passed/);

      expect(await screen.exitCode).toBe(0);
    });

    it("keeps the installer's output out of the JSON", async () => {
      const { faults, stderr } = await examined(echelon, ['--fix', '--yes'], withoutSocat().env);

      expect([faults.sandbox, stderr]).toEqual([undefined, saying(/apt-get: install/)]);
    });
  });
});
