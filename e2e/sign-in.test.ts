import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client, signIn } from '@echelon/client';
import { describe, expect, it } from '@jest/globals';
import { idIn, person, script } from './support/person';
import { writeFiles } from './support/repository';
import { leaf } from './support/stack';

const ONE_LEAF = { root: { children: [leaf('a')] } };
const LINK = /(http:\S+?\d)(\/\S*)#code=(\S+)\n/;

/** Does what the dashboard does with the link in `text`. */
async function open(text) {
  const [, url, path, code] = LINK.exec(`${text}\n`);
  const token = await signIn(url, code);
  return { url, path, token, client: new Client(url, token) };
}

describe('the link of `serve`', () => {
  const { dataDir, echelon } = person();

  it('signs in without showing the token, and nothing else does', async () => {
    const serving = echelon(['serve', '--port', '0']);
    const [link, url, , code] = await serving.says(LINK);

    const { path, token } = await open(link);
    expect([path, token]).toEqual(['/', readFileSync(join(dataDir, 'token'), 'utf8').trim()]);
    for (const wrong of ['', code.slice(0, -1), code.replace(/\.\d/, '.9'), token]) {
      await expect(signIn(url, wrong)).rejects.toThrow(/echelon dashboard/);
    }
    await expect(new Client(url, code).list()).rejects.toThrow(/token is missing or wrong/);
    const [page, unknown] = [await fetch(`${url}/runs/any`), await fetch(`${url}/sign-in/x`)];
    expect(page.headers.get('content-security-policy')).toContain("script-src 'self'");
    expect(await unknown.json()).toMatchObject({ status: 404 });

    const fresh = await echelon(['dashboard']);
    expect(fresh.exitCode).toBe(0);
    expect((await open(fresh.stdout)).token).toBe(token);
    serving.kill();
    expect((await serving).all + fresh.all).not.toContain(token);
  });
});

describe('on a background stack', () => {
  const { dataDir, echelon } = person();

  it('`run`, `watch` and `dashboard` link to the run, and the log holds no code', async () => {
    await script(ONE_LEAF);
    const ran = await echelon(['run', 'Add a', '--json']);
    const { id } = JSON.parse(ran.stdout);
    const watched = await echelon(['watch', idIn(ran)]);
    const holding = echelon(['dashboard', id]);
    const [link] = await holding.says(LINK);

    for (const text of [ran.stderr, watched.stderr, link]) {
      const { path, client } = await open(text);
      expect([path, (await client.get(id)).status]).toEqual([`/runs/${id}`, 'succeeded']);
    }
    expect(readFileSync(join(dataDir, 'stack.log'), 'utf8')).not.toContain('#code');
    expect((await echelon(['dashboard', 'nothing'])).exitCode).toBe(2);

    expect(holding.exitCode).toBeNull();
    holding.kill('SIGINT');
    expect(await once(holding, 'exit')).toEqual([0, null]);
  });
});

// The `script` of macOS takes other flags, and cannot read its keys from a pipe.
(process.platform === 'linux' ? describe : describe.skip)('the demo, on a terminal', () => {
  const { home, atTerminal } = person();
  writeFiles(home, { 'one.json': JSON.stringify({ prompt: 'Add a', ...ONE_LEAF }) });

  it('stays up after its run until a key is pressed', async () => {
    const screen = atTerminal(['demo', '--scenario', join(home, 'one.json')]);
    const [said] = await screen.on(/Look around[^]*Press any key/);

    const { client } = await open(said);
    expect((await client.list()).runs).toMatchObject([{ status: 'succeeded' }]);

    await screen.on(/^/, 'q');
    expect(await screen.exitCode).toBe(0);
    await expect(client.list()).rejects.toThrow(/Cannot reach/);
  });
});
