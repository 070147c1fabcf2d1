import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { tempDir } from '@echelon/testing';
import { afterAll, describe, expect, it } from '@jest/globals';
import express from 'express';
import { Audience } from './audience';
import { dashboardPages } from './pages';

const MINUTE = 60_000;
const PASSED_ON = 418;

async function serve(folder) {
  const app = express().use(dashboardPages(folder, null), (_, response) =>
    response.sendStatus(PASSED_ON),
  );
  const server = app.listen(0, '127.0.0.1');
  afterAll(() => server.close());
  await once(server, 'listening');
  return `127.0.0.1:${server.address().port}`;
}

// Installations are often under a hidden folder, such as ~/.nvm.
const folder = join(tempDir(), '.hidden');
mkdirSync(join(folder, 'assets'), { recursive: true });
writeFileSync(join(folder, 'index.html'), 'the page');
writeFileSync(join(folder, 'assets/app-1a2b.js'), 'the script');
const [host, unbuilt] = [await serve(folder), await serve(join(folder, 'missing'))];

describe('the pages', () => {
  it.each(['/', '/index.html', '/runs/1/nodes/root/a.b', '/v1x', '/docsy', '/runs/%ff'])(
    'gives %s the page, uncached and under the policy',
    async (path) => {
      const response = await fetch(`http://${host}${path}`);

      expect(await response.text()).toBe('the page');
      expect(response.headers.get('cache-control')).toBe('no-store');
      expect(response.headers.get('referrer-policy')).toBe('no-referrer');
      expect(response.headers.get('content-security-policy').split('; ')).toEqual(
        expect.arrayContaining([
          "script-src 'self'",
          `frame-src http://${host}/previews/`,
          "frame-ancestors 'none'",
        ]),
      );
    },
  );

  it('has an asset cached for good', async () => {
    const response = await fetch(`http://${host}/assets/app-1a2b.js`);

    expect(await response.text()).toBe('the script');
    expect(response.headers.get('cache-control')).toBe('public, max-age=31536000, immutable');
  });

  it.each([
    ...['/v1', '/V1/x', '/docs/x', '/docs-json', '/healthz', '/previews/x', '/sign-in'],
    ...['/socket.io/x', '/assets/gone.js'],
  ])('passes %s on', async (path) => {
    expect((await fetch(`http://${host}${path}`)).status).toBe(PASSED_ON);
  });

  it('says to build when there is nothing to serve', async () => {
    const response = await fetch(`http://${unbuilt}/runs/1`);

    expect(response.status).toBe(503);
    expect(await response.text()).toContain('npm run build');
  });
});

describe('the audience', () => {
  it('is there while a socket is open', () => {
    const audience = new Audience();
    const closers = [audience.noteSocket(), audience.noteSocket()];

    expect(closers.map((close) => (close(), audience.isPresent(0)))).toEqual([true, false]);
  });

  it("outlasts a hidden tab's minute between requests, and leaves commands out", () => {
    const audience = new Audience();
    audience.noteRequest({ headers: { 'sec-fetch-site': 'same-origin' } }, 0);
    audience.noteRequest({ headers: {} }, 2 * MINUTE);

    expect([MINUTE, 2 * MINUTE].map((now) => audience.isPresent(now))).toEqual([true, false]);
  });
});
