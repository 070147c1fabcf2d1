import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { SHOWCASE_KINDS } from '@echelon/domain';
import { describeWith, findChromium, freePort, until } from '@echelon/testing';
import { afterAll, afterEach, beforeAll, describe, expect, it } from '@jest/globals';
import { chromium } from 'playwright-core';
import * as scripted from './support/previews';
import { filesOn } from './support/repository';
import { leaf, nodeIn, TOKEN, told, useStack } from './support/stack';

const { api, MARKUP, serverApp, shown, slideshow, staticApp, terminal, throwawayUi } = scripted;
const QUICK = { previews: false };

const stack = useStack();
const runOf = (children, input = {}) => stack.run({ root: { children } }, { ...QUICK, ...input });
const previewOf = async ({ id }, nodeId) =>
  (await stack.client.previews(id)).find((one) => one.nodeId === nodeId);
const textAt = async (url) => (await fetch(url)).text();

describeWith(['chromium'], 'in a browser', () => {
  let browser, run;
  const open = async (nodeId, of = run) => {
    const page = await browser.newPage();
    await page.goto((await previewOf(of, nodeId)).url);
    return page;
  };
  const text = (page) => page.locator('main').innerText();

  beforeAll(async () => {
    const ports = [await freePort(), await freePort()];
    run = await runOf([
      ...[staticApp(), serverApp(ports[0]), api(ports[1])],
      ...[terminal(), throwawayUi(), slideshow()],
    ]);
    browser = await chromium.launch({ executablePath: findChromium() });
  });
  afterEach(() => Promise.all(browser.contexts().map((context) => context.close())));
  afterAll(() => browser?.close());

  it("lists the run's slideshow and every preview, with no token in a link", async () => {
    const previews = await stack.client.previews(run.id);

    expect(run.status).toBe('succeeded');
    expect(previews.map(({ nodeId, kind }) => `${nodeId} ${kind}`).sort()).toEqual([
      ...['root slideshow', 'root/api api', 'root/cli terminal', 'root/docs slideshow'],
      ...['root/lib throwaway-ui', 'root/site app', 'root/web app'],
    ]);
    expect(await previewOf(run, 'root/cli')).toMatchObject({
      ...{ version: 1, source: 'gate', isCurrent: true },
      ...{ title: 'Adding from the shell', instructions: 'Run ./sum with any two numbers.' },
    });
    expect(JSON.stringify(previews)).not.toContain(TOKEN);
  });

  it("loads a built app's styles, modules and data", async () => {
    const page = await open('root/web');

    const heading = page.getByText('Hello, world');
    expect(await heading.evaluate((one) => getComputedStyle(one).color)).toBe('rgb(1, 2, 3)');
  });

  it("shows the page that an app's server answered", async () => {
    const page = await open('root/site');

    expect(await page.frameLocator('iframe').locator('h1').innerText()).toBe('Notes: 1');
  });

  it('shows what commands really printed, as text', async () => {
    const page = await open('root/cli');

    expect(await page.locator('samp').allInnerTexts()).toEqual([
      '1234',
      'Give two numbers',
      MARKUP,
    ]);
    expect(await text(page)).toContain('exit code 2');
  });

  it("explores an API's description and real calls by keyboard", async () => {
    const page = await open('root/api');
    const route = (summary) => page.locator('details', { hasText: summary });

    expect(await route('Add a note').innerText()).toMatch(/201[^]*"id":2[^]*"required"/);
    expect(await route('Read a note').innerText()).toMatch(/200[^]*<img src=x[^]*404[^]*No such/);
    expect(await page.locator('img').count()).toBe(0);

    await page.keyboard.press('Tab');
    await page.keyboard.type('remove');
    await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
    expect(await page.locator('#operations').innerText()).toMatch(/^DELETE[^]*No call was made/);
  });

  it('runs a throwaway UI on the real code, and commits none of it', async () => {
    const page = await open('root/lib');

    await page.getByLabel('n').fill('21');
    await page.keyboard.press('Enter');

    expect(await page.locator('output').innerText()).toBe('42');
    expect(Object.keys(filesOn(run)).join()).not.toMatch(/echelon-preview|dist|built/);
  });

  it("steps through an agent's slides by keyboard, and keeps the place over a reload", async () => {
    const page = await open('root/docs');
    expect(await page.locator('li').innerText()).toBe(MARKUP);
    expect(await text(page)).not.toContain('What is left');

    await page.keyboard.press('ArrowRight');
    await page.reload();

    expect(await text(page)).toMatch(/^What is left[^]*Index/);
  });

  it("has the root's slideshow ready at its approval gate, at no cost", async () => {
    const waiting = await stack.run(
      {
        goal: { title: 'Add a', criteria: ['There is a file', MARKUP] },
        root: { approval: true, children: [leaf('a', { checks: ['test -f a.txt'] })] },
      },
      { ...QUICK, approvalPolicy: 'Ask me before delivery.' },
    );
    const calls = stack.mock.calls.length;
    const page = await open('root', waiting);

    const slides = [];
    for (let seen = 0; seen < 7; seen++) {
      slides.push(await text(page));
      await page.keyboard.press('ArrowRight');
    }

    expect(waiting.attention).toMatchObject([{ kind: 'approval', nodeId: 'root' }]);
    expect(slides).toEqual([
      expect.stringMatching(/Add a[^]*not delivered/),
      expect.stringMatching(/There is a file[^]*Check passed: test -f a.txt\nApproved in review/),
      expect.stringMatching(/<img src=x[^]*No evidence/),
      expect.stringContaining('Leaves done: 1 of 1'),
      expect.stringMatching(/1 file changed, \+1 −0[^]*a\.txt/),
      expect.stringMatching(/spent of \$20\.00[^]*fable\s+\$0\.\d*[1-9]/),
      expect.stringMatching(/Skipped or waived[^]*Untested: no check/),
    ]);
    expect(stack.mock.calls).toHaveLength(calls);
  });

  it("keeps a preview's script from the gateway's storage, its API and other servers", async () => {
    let reached = 0;
    const other = createServer((_, response) => response.end(String(++reached)));
    await once(other.listen(0, '127.0.0.1'), 'listening');
    const targets = {
      api: `${stack.url}/v1/runs`,
      sibling: (await previewOf(run, 'root/cli')).url,
      other: `http://127.0.0.1:${other.address().port}/`,
    };
    const script = `
      const tries = async (act) => { try { await act(); return 'allowed'; } catch { return 'refused'; } };
      const found = {
        storage: await tries(() => localStorage.getItem('token')),
        cookie: await tries(() => document.cookie),
        parent: await tries(() => parent.localStorage.getItem('token')),
        own: await tries(() => fetch('index.html')),
      };
      for (const [name, url] of Object.entries(${JSON.stringify(targets)})) {
        found[name] = await tries(() => fetch(url, { mode: 'no-cors' }));
      }
      document.body.innerHTML = '<output>' + JSON.stringify(found) + '</output>';`;
    const files = [
      { path: 'index.html', content: `<body><script type="module">${script}</script>` },
    ];
    const nosy = await runOf([shown('a', 'throwaway-ui', { 'a.txt': 'a' }, { files })]);
    const { url } = await previewOf(nosy, 'root/a');

    const page = await browser.newPage();
    await page.goto(`${stack.url}/healthz`);
    await page.evaluate((src) => {
      localStorage.setItem('token', 'kept here');
      document.body.append(Object.assign(document.createElement('iframe'), { src }));
    }, url);
    const framed = await page.frameLocator('iframe').locator('output').innerText();
    await page.goto(url);
    const alone = await page.locator('output').innerText();
    other.close();

    const refused = ['storage', 'cookie', 'parent', ...Object.keys(targets)];
    const expected = {
      own: 'allowed',
      ...Object.fromEntries(refused.map((one) => [one, 'refused'])),
    };
    expect([JSON.parse(framed), JSON.parse(alone)]).toEqual([expected, expected]);
    expect(reached).toBe(0);
  });
});

describe('building', () => {
  it('lets the agent correct its recipe, in a checkout that has none of its own edits', async () => {
    const recipes = ['cat tried.txt', 'cat a.txt'].map((command) => ({ commands: [{ command }] }));
    const showcase = { kind: 'terminal', run: ['echo by the agent > tried.txt'], recipes };

    const run = await runOf([leaf('a', { showcase })]);

    expect(nodeIn(run, 'root/a')).toMatchObject({ status: 'done', attempts: 1 });
    expect(told(stack.calls('showcase').at(-1))).toContain('tried.txt: No such file');
    expect(await textAt((await previewOf(run, 'root/a')).url)).toContain('cat a.txt');
  });

  it.each([
    ['once its corrections are spent', undefined, 4],
    ['at once if its agent blames the work', 'make.sh lacks its target.', 1],
  ])('costs an attempt %s, with the log as feedback', async (_, fault, turns) => {
    const attempts = ['echo missing $((40 + 2)); exit 3', 'echo made'].map((script) => ({
      write: { 'make.sh': script },
    }));
    const recipes = [{ commands: [{ command: 'sh make.sh' }], fault }];

    const run = await runOf([{ key: 'a', attempts, showcase: { kind: 'terminal', recipes } }]);

    expect(nodeIn(run, 'root/a')).toMatchObject({ status: 'done', attempts: 2 });
    expect(stack.calls('showcase').filter(({ attempt }) => attempt === 1)).toHaveLength(turns);
    const feedback = told(stack.calls('exec').at(-1));
    expect(feedback).toContain('missing 42');
    expect(feedback).toContain(fault ?? '`sh make.sh` exited with code 3');
  });

  it('tells the agent why a server, a call or a document failed', async () => {
    const port = await freePort();
    const node = api(port);
    const [good] = node.showcase.recipes;
    node.showcase.recipes = [
      { ...good, server: { start: 'echo no database; exit 7', port } },
      { ...good, calls: [{ note: 'Read', method: 'GET', path: '/notes/9', status: 200 }] },
      { ...good, openapi: { from: 'server', path: '/notes' } },
      { ...good, openapi: { from: 'server', path: '/openapi' } },
    ];

    const run = await runOf([node]);

    expect(told(stack.calls('showcase').at(-1))).toMatch(
      /exited with code 7[^]*no database[^]*should answer 200, but answered 404[^]*describes no routes/,
    );
    expect(await textAt((await previewOf(run, 'root/api')).url)).toMatch(/Served[^]*not described/);
  });

  it("builds the mock's stock recipe of each kind, and the root's own preview", async () => {
    const children = SHOWCASE_KINDS.map((kind) => leaf(kind, { showcase: { kind } }));

    const run = await stack.run({ root: { showcase: { kind: 'terminal' }, children } }, QUICK);

    expect([run.status, stack.calls('showcase').length]).toEqual(['succeeded', 6]);
    expect(await stack.client.previews(run.id)).toHaveLength(7);
  });

  it('says so when the build changed committed files', async () => {
    const run = await runOf([staticApp({ build: ['echo >> web/look.css'], output: 'web' })]);

    const { instructions } = await previewOf(run, 'root/web');
    expect(instructions).toContain('changed committed files: web/look.css');
  });

  it('buys no turn twice when it is stopped after a correction', async () => {
    const recipes = ['false', 'sleep 2'].map((command) => ({ commands: [{ command }] }));
    const { id } = await stack.submit(
      { root: { children: [shown('a', 'terminal', { 'a.txt': 'a' }, ...recipes)] } },
      QUICK,
    );
    await until(() => stack.calls('showcase')[1]?.status === 200, 'the corrected recipe');

    await stack.restart();

    expect((await stack.atRest(id)).status).toBe('succeeded');
    expect(stack.calls('showcase')).toHaveLength(2);
  });

  it.each([
    ['Request changes', 'Make the heading larger.', 'Make the heading larger.'],
    ['Invalidate', null, 'rejected the result of root/a'],
  ])('does the work and its preview again after %s', async (_, value, heard) => {
    const saying = (words) =>
      shown('a', 'terminal', { 'a.txt': words }, { commands: [{ command: 'cat a.txt' }] });
    const first = await runOf([{ ...saying('first take'), revised: saying('second take') }]);
    const before = await previewOf(first, 'root/a');

    await stack.client.edit(first.id, { nodeId: 'root/a', version: 1, field: 'preview', value });
    const run = await stack.atRest(first.id);

    const after = await previewOf(run, 'root/a');
    expect([run.status, after.version]).toEqual(['succeeded', 2]);
    expect(told(stack.calls('exec').at(-1))).toContain(heard);
    expect(await textAt(before.url)).toContain('first take');
    expect(await textAt(after.url)).toContain('second take');
  });
});

describe('links', () => {
  let url, subject, expiry, signature;
  const sign = (claim) => {
    const key = createHmac('sha256', TOKEN).update('echelon preview links').digest();
    return `${claim}.${createHmac('sha256', key).update(claim).digest('base64url')}`;
  };
  beforeAll(async () => {
    ({ url } = await previewOf(await runOf([staticApp()]), 'root/web'));
    [subject, expiry, signature] = url.split('/').at(-2).split('.');
  });

  it('serves each file under a policy, and nothing beside the files', async () => {
    const { headers } = await fetch(`${url}js/main.js`);

    expect(Object.fromEntries(headers)).toMatchObject({
      'content-type': 'text/javascript; charset=utf-8',
      'content-security-policy': expect.stringMatching(/^sandbox allow-scripts/),
      'x-content-type-options': 'nosniff',
      'referrer-policy': 'no-referrer',
    });
    expect((await fetch(url.slice(0, -1))).url).toBe(url);
    for (const path of ['nothing.js', '..%2Fweb%2Findex.html', '%00']) {
      expect([path, (await fetch(url + path)).status]).toEqual([path, 404]);
    }
  });

  it.each([
    ['no grant', () => '', /missing or wrong/],
    ['no signature', () => `${subject}/index.html`, /missing or wrong/],
    ['a wrong signature', () => `${subject}.${expiry}.${'A'.repeat(43)}/`, /missing or wrong/],
    ["another's signature", () => `${subject}0.${expiry}.${signature}/`, /missing or wrong/],
    ['a later expiry', () => `${subject}.${expiry}0.${signature}/`, /missing or wrong/],
    ['an expired signature', () => `${sign(`${subject}.1000`)}/`, /expired/],
  ])('refuses %s', async (_, path, detail) => {
    const response = await fetch(`${stack.url}/previews/${path()}`);

    expect([response.status, (await response.json()).detail]).toEqual([
      403,
      expect.stringMatching(detail),
    ]);
  });
});
