import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { Mask, NO_PROJECT } from '@echelon/domain';
import { describeWith, tempDir } from '@echelon/testing';
import { afterAll, beforeEach, describe, expect, it } from '@jest/globals';
import { execa } from 'execa';
import { Sandbox } from '../sandbox';
import { NO_BAGGAGE, ProjectWorkspace, SetupCache } from '../setup';
import { workspaceTools, type WorkspaceToolsOptions } from './index';

const sandbox = new Sandbox({ enabled: true, allowedHosts: [], hidden: [] });
let dir: string;

const SECRET = 'made-up-0123456789';

function opened() {
  const mask = new Mask([{ name: 'KEY', value: SECRET }]);
  const surroundings = { project: NO_PROJECT, baggage: NO_BAGGAGE, mask, sandbox };
  const folder = { dir, readable: [], changedFiles: async () => [] };
  return new ProjectWorkspace(folder, { changes: [] }, surroundings, new SetupCache(null, {}));
}

const tools = (options: Partial<WorkspaceToolsOptions> = {}) =>
  workspaceTools({
    workspace: async () => opened(),
    writable: true,
    timeoutMs: 60_000,
    ...options,
  });

const call = (name: string, input: unknown, options?: Partial<WorkspaceToolsOptions>) =>
  tools(options)
    .find((tool) => tool.name === name)!
    .run(input, new AbortController().signal);

const refusal = (text: string) => ({ isError: true, text: expect.stringContaining(text) });
const contents = (path: string) => fs.readFileSync(join(dir, path), 'utf8');

function put(path: string, content: string | Buffer): void {
  fs.mkdirSync(dirname(join(dir, path)), { recursive: true });
  fs.writeFileSync(join(dir, path), content);
}

beforeEach(() => {
  dir = join(tempDir(), 'work (space)');
  put('src/a.ts', 'one\ntwo\ntwo\n');
});
afterAll(() => sandbox.close());

describe('definitions', () => {
  it('depend on neither workspace nor limits, and open nothing', () => {
    const other = tools({
      timeoutMs: 5,
      boundary: { owns: ['src'], barred: [], granted: [] },
      workspace: () => {
        throw new Error('opened');
      },
    });
    expect(JSON.stringify(other)).toBe(JSON.stringify(tools()));
  });

  it.each([
    { writable: true, names: 'bash! read glob grep write! edit!' },
    { writable: false, names: 'bash read glob grep' },
  ])('are $names', ({ writable, names }) => {
    const found = tools({ writable }).map(({ name, writes }) => name + (writes ? '!' : ''));
    expect(found.join(' ')).toBe(names);
  });

  it('name a wrong field', async () => {
    expect(await call('write', { file_path: 'a' })).toEqual(refusal('content'));
  });
});

describe('file tools', () => {
  it('write makes folders, allows an empty file and keeps a mode', async () => {
    fs.chmodSync(join(dir, 'src/a.ts'), 0o755);

    await call('write', { file_path: 'new/deep/empty', content: '' });
    const result = await call('write', { file_path: join(dir, 'src/a.ts'), content: 'é' });

    expect(result).toEqual({ isError: false, text: 'Wrote 2 bytes to src/a.ts.' });
    expect([contents('new/deep/empty'), contents('src/a.ts')]).toEqual(['', 'é']);
    expect(fs.statSync(join(dir, 'src/a.ts')).mode & 0o777).toBe(0o755);
    expect((await call('read', { file_path: 'new/deep/empty' })).text).toBe('(empty file)');
  });

  it('edit replaces literally, and says how to mend a bad match', async () => {
    const edit = (old_string: string, replace_all?: boolean) =>
      call('edit', { file_path: 'src/a.ts', old_string, new_string: '$&', replace_all });

    expect(await edit('three')).toEqual(refusal('Read that part again'));
    expect(await edit('two')).toEqual(refusal('set replace_all'));
    await edit('one');
    await edit('two', true);

    expect(contents('src/a.ts')).toBe('$&\n$&\n$&\n');
  });

  it('read pages through a large file without a gap', async () => {
    const whole = Array.from({ length: 5000 }, (_, index) => `line ${index}`).join('\n');
    put('large', whole);

    const first = await call('read', { file_path: 'large' });
    const [, page, range = ''] = /^([^]*)\[Cut.*view_range (\[.*\])\.\]$/.exec(first.text) ?? [];
    const rest = await call('read', { file_path: 'large', view_range: JSON.parse(range) });

    expect(first.text.length).toBeLessThan(30_100);
    expect(page + rest.text).toBe(whole);
  });

  it('read cuts one huge line, and refuses what is not text', async () => {
    put('minified', 'é'.repeat(100_000));
    put('a.png', Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'));

    expect((await call('read', { file_path: 'minified' })).text).toBe(
      `${'é'.repeat(15_000)} [cut]`,
    );
    expect(await call('read', { file_path: 'a.png' })).toEqual(refusal('Only text'));
  });

  it('glob and grep give paths from the root, and say when they stop short', async () => {
    for (let index = 0; index < 250; index++) put(`many/${index}`, 'needle'.repeat(1000));

    expect((await call('glob', { pattern: '*.ts', path: 'src' })).text).toBe('src/a.ts');
    expect((await call('grep', { pattern: 'o.e' })).text).toBe('src/a.ts:1:one');
    expect((await call('glob', { pattern: 'many/*' })).text).toContain('Narrow');
    const { text } = await call('grep', { pattern: 'needle' });
    expect(text).toContain('Narrow');
    expect(text.length).toBeLessThan(30_100);
    expect(await call('grep', { pattern: '(' })).toEqual(refusal('regex'));
  });

  it.each(['../secret', 'link', 'up/secret', 'pipe', 'nul\0', 'src/a.ts/below'])(
    'all refuse %j',
    async (path) => {
      put('../secret', 'made-up');
      fs.symlinkSync('../secret', join(dir, 'link'));
      fs.symlinkSync('..', join(dir, 'up'));
      await execa('mkfifo', [join(dir, 'pipe')]);

      const results = await Promise.all([
        call('read', { file_path: path }),
        call('write', { file_path: path, content: 'x' }),
        call('edit', { file_path: path, old_string: 'made', new_string: 'x' }),
        call('grep', { pattern: 'made', path }),
        call('glob', { pattern: '*', path }),
      ]);

      expect(results.filter(({ isError }) => !isError)).toEqual([]);
      expect(contents('../secret')).toBe('made-up');
      expect((await call('grep', { pattern: 'made' })).text).toBe('no matches');
    },
  );

  it.each(['.git', 'alias', 'src/../.git', 'src/.GIT/config'])(
    'none writes %s',
    async (file_path) => {
      put('.git', 'pointer');
      fs.symlinkSync('.git', join(dir, 'alias'));

      expect(await call('write', { file_path, content: '' })).toEqual(refusal('read-only'));
      const edit = { file_path, old_string: 'pointer', new_string: '' };
      expect(await call('edit', edit)).toEqual(refusal('read-only'));
      expect(contents('.git')).toBe('pointer');
    },
  );
});

describe('with a boundary', () => {
  const boundary = { owns: ['src', 'notes.md'], barred: ['src/locked'], granted: [] };

  it.each([
    ['other.ts', 'outside the paths that you own: src, notes.md'],
    ['src-other/a.ts', 'outside the paths'],
    ['src/../other.ts', 'outside the paths'],
    ['src/link', 'other.ts is outside'],
    ['src/locked/a.ts', 'may not be changed'],
  ])('neither tool writes %s', async (file_path, reason) => {
    const files = ['other.ts', 'src-other/a.ts', 'src/locked/a.ts'];
    for (const path of files) put(path, 'old');
    fs.symlinkSync('../other.ts', join(dir, 'src/link'));
    const edit = { file_path, old_string: 'old', new_string: 'new' };

    expect(await call('write', { file_path, content: '' }, { boundary })).toEqual(refusal(reason));
    expect(await call('edit', edit, { boundary })).toEqual(refusal('say in your report'));
    expect(files.map(contents)).toEqual(['old', 'old', 'old']);
  });

  it.each(['src/new/b.ts', './notes.md'])('write makes %s', async (file_path) => {
    await call('write', { file_path, content: 'new' }, { boundary });
    expect(contents(file_path)).toBe('new');
  });
});

it('read and grep hide a secret that lies across their cut', async () => {
  put('long', `${'x'.repeat(29_990)}${SECRET}${'x'.repeat(50)}`);
  put('found', `${'y'.repeat(482)}${SECRET}`);

  const read = await call('read', { file_path: 'long' });
  const found = await call('grep', { pattern: '^y' });

  expect(read.text).toMatch(/x\[secret KE \[cut\]$/);
  expect(found.text).toMatch(/y\[secret KE \[cut\]$/);
});

describeWith(['sandbox'], 'bash', () => {
  it('hides a secret that comes in pieces, or lies across the cut', async () => {
    const pieces = `printf ${SECRET.slice(0, 9)}; sleep 0.1; echo ${SECRET.slice(9)}`;
    const { text } = await call('bash', { command: `${pieces}; yes ${SECRET} | head -n 9001` });

    expect(text).toMatch(/^\[secret KEY\]\n[^]*bytes left out/);
    expect(text).not.toMatch(/made|789\n/);
  });

  it('starts afresh at the root, with relative paths and the exit code', async () => {
    const first = await call('bash', { command: 'cd src; export A=1; pwd' });
    const second = await call('bash', { command: 'echo "$PWD[$A]"; exit 3' });

    expect(first).toEqual({ isError: false, text: './src\n[exit code 0]' });
    expect(second).toEqual({ isError: true, text: '.[]\n[exit code 3]' });
  });

  it("reports a time-out, and keeps to the operator's maximum", async () => {
    const sleep = (timeout_seconds: number, timeoutMs: number) =>
      call('bash', { command: 'sleep 100', timeout_seconds }, { timeoutMs });

    expect(await sleep(0.1, 9000)).toEqual(refusal('raise timeout_seconds, up to 9'));
    expect(await sleep(999, 100)).toEqual(refusal('after 0.1 s. That is the maximum'));
  });

  it('cannot write for a reader', async () => {
    await call('bash', { command: 'echo > src/a.ts' }, { writable: false });
    expect(contents('src/a.ts')).toBe('one\ntwo\ntwo\n');
  });
});
