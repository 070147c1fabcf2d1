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
  const { token } = await signIn(url, code);
  return { url, path, token, client: new Client(url, token) };
}

describe('on a pipe', () => {
  const { dataDir, echelon } = person();

  it('`serve` gives no code, and `dashboard` gives one that is not the token', async () => {
    const serving = echelon(['serve', '--port', '0']);
    const [, url] = await serving.says(/Dashboard (\S+)\n/);
    const token = readFileSync(join(dataDir, 'token'), 'utf8').trim();

    const fresh = await echelon(['dashboard']);
    const [, , , code] = LINK.exec(`${fresh.stdout}\n`);
    for (const wrong of ['', code.slice(0, -1), token]) {
      await expect(signIn(url, wrong)).rejects.toThrow(/echelon dashboard/);
    }
    await expect(new Client(url, code).list()).rejects.toThrow(/token is missing or wrong/);
    const opened = await open(fresh.stdout);
    expect([fresh.exitCode, opened.path]).toEqual([0, '/']);
    expect(opened.token).not.toBe(token);
    const [page, unknown] = [await fetch(`${url}runs/any`), await fetch(`${url}sign-in/x`)];
    expect(page.headers.get('content-security-policy')).toContain("script-src 'self'");
    expect(await unknown.json()).toMatchObject({ status: 404 });

    serving.kill();
    expect((await serving).all).not.toContain('#code');
    expect((await serving).all + fresh.all).not.toContain(token);
  });

  it('`run` and `watch` link to the run with no code, and `dashboard` holds the stack up', async () => {
    await script(ONE_LEAF);
    const ran = await echelon(['run', 'Add a', '--json']);
    const { id } = JSON.parse(ran.stdout);
    const watched = await echelon(['watch', idIn(ran)]);
    const holding = echelon(['dashboard', id]);
    const [link] = await holding.says(LINK);

    const { url, path, client } = await open(link);
    expect([path, (await client.get(id)).status]).toEqual([`/runs/${id}`, 'succeeded']);
    for (const { stderr } of [ran, watched]) expect(stderr).toContain(`Dashboard: ${url}${path}\n`);
    expect(readFileSync(join(dataDir, 'stack.log'), 'utf8')).not.toContain('#code');
    expect((await echelon(['dashboard', 'nothing'])).exitCode).toBe(2);

    expect(holding.nodeChildProcess.exitCode).toBeNull();
    holding.kill('SIGINT');
    expect(await once(holding.nodeChildProcess, 'exit')).toEqual([0, null]);
  });
});

// The `script` of macOS takes other flags, and cannot read its keys from a pipe.
(process.platform === 'linux' ? describe : describe.skip)('the demo, on a terminal', () => {
  const { home, atTerminal } = person();
  writeFiles(home, { 'one.json': JSON.stringify({ prompt: 'Add a', ...ONE_LEAF }) });

  it('stays up after its run until a key is pressed', async () => {
    const screen = atTerminal(['demo', '--scenario', join(home, 'one.json')]);
    const [said] = await screen.on(/Look around[^]*Press any key/);

    expect(screen.text()).toMatch(/Dashboard: \S+#code=/);
    const { client } = await open(said);
    expect((await client.list()).runs).toMatchObject([{ status: 'succeeded' }]);

    await screen.on(/^/, 'q');
    expect(await screen.exitCode).toBe(0);
    await expect(client.list()).rejects.toThrow(/Cannot reach/);
  });
});
