import { once } from 'node:events';
import * as fs from 'node:fs';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { dirname, join } from 'node:path';
import { describeWith, tempDir, until } from '@echelon/testing';
import { afterAll, afterEach, beforeEach, describe, expect, it, jest } from '@jest/globals';
import { build } from 'esbuild';
import { execa } from 'execa';
import { Sandbox, type RunOptions, type SandboxOptions } from './index';

const data = tempDir();
const sandboxes: Sandbox[] = [];
let dir: string;

function open(options: Partial<SandboxOptions> = {}) {
  const sandbox = new Sandbox({ enabled: true, allowedHosts: [], hidden: [data], ...options });
  sandboxes.push(sandbox);
  const run = (command: string, overrides: Partial<RunOptions> = {}) =>
    sandbox.run(command, { ...limits(), signal: new AbortController().signal, ...overrides });
  return { sandbox, run };
}

const limits = () => ({
  dir,
  readable: [],
  writable: true,
  timeoutMs: 60_000,
  maxOutputBytes: 9000,
});

function put(path: string, content: string): string {
  fs.mkdirSync(dirname(path), { recursive: true });
  fs.writeFileSync(path, content, { mode: 0o755 });
  return path;
}

function setEnv(variables: Record<string, string>): void {
  jest.replaceProperty(process, 'env', { ...process.env, ...variables });
}

/** Starts a child that ignores SIGTERM and holds stdout, and carries `dir` on its command line. */
const straggler = (detach: boolean) =>
  `${detach && process.platform === 'linux' ? 'setsid' : ''} ` +
  `bash -c 'trap "" TERM; touch started; sleep 100; :' "$PWD/straggler" & ` +
  'until [ -e started ]; do sleep 0.01; done';
const hasStarted = () => until(() => fs.existsSync(join(dir, 'started')), 'the child to start');
const isRunning = async (mark: string) =>
  (await execa('ps', ['-Aww', '-o', 'command='])).stdout.includes(mark);
const hasEnded = () =>
  until(async () => !(await isRunning(`${dir}/straggler`)), 'the child to end', 20_000);

/** A separate process that runs one command, bundled as the product is. */
async function startWorker(enabled: boolean, command: string, cwd: string, tmp: string) {
  const { outputFiles } = await build({
    stdin: {
      contents: `import { Sandbox } from './index';
        await new Sandbox(${JSON.stringify({ enabled, allowedHosts: [], hidden: [data] })}).run(
          ${JSON.stringify(command)},
          { ...${JSON.stringify(limits())}, signal: new AbortController().signal });`,
      resolveDir: dirname(new URL(import.meta.url).pathname),
    },
    bundle: true,
    packages: 'external',
    alias: { '@echelon/domain': new URL('../../../domain/src', import.meta.url).pathname },
    format: 'esm',
    platform: 'node',
    write: false,
  });
  const script = put(join(tempDir(), 'worker.mjs'), outputFiles[0]!.text);
  const modules = new URL('../../../../node_modules', import.meta.url).pathname;
  fs.symlinkSync(modules, join(dirname(script), 'node_modules'));
  return {
    worker: execa(process.execPath, [script], { cwd, env: { TMPDIR: tmp }, reject: false }),
  };
}

beforeEach(() => {
  dir = fs.mkdtempSync(join(data, "work space's "));
});
afterEach(() => void jest.restoreAllMocks());
afterAll(() => Promise.all(sandboxes.map((sandbox) => sandbox.close())));

function behavesAlike(enabled: boolean): void {
  const { sandbox, run } = open({ enabled });

  it('has no problem', async () => {
    expect(await sandbox.problem()).toBeNull();
  });

  it('gives both streams in order and the exit code, with no stdin', async () => {
    const result = await run(`cat; echo "it's!"; echo 2 > /dev/stderr; basename "$PWD"; exit 7`);

    const output = `it's!\n2\n${dir.split('/').pop()}\n`;
    expect(result).toMatchObject({ exitCode: 7, timedOut: false, output });
  });

  it('takes a command longer than an argument may be', async () => {
    expect((await run(`printf %s ${'x'.repeat(300_000)} | wc -c`)).output.trim()).toBe('300000');
  });

  it('passes on only harmless variables', async () => {
    setEnv({
      ANTHROPIC_API_KEY: 'made-up',
      DATABASE_URL: 'postgres://made-up',
      PIP_INDEX_URL: 'https://user:made-up@mirror.invalid',
      LC_TIME: 'C',
    });

    const { output } = await run('env');

    expect(output).not.toContain('made-up');
    expect(output.split('\n')).toEqual(expect.arrayContaining(['CI=true', 'LC_TIME=C']));
  });

  it('gives a HOME and a TMPDIR that are gone afterwards', async () => {
    const result = await run(
      'touch ~/a "$TMPDIR/b" && mkdir -p ~/c/d && chmod 500 ~/c && echo ~ "$TMPDIR"',
    );

    expect(result.exitCode).toBe(0);
    expect(result.output.trim().split(' ').map(fs.existsSync)).toEqual([false, false]);
  });

  it('keeps the start and end of 50 MB', async () => {
    const { output } = await run('echo first; yes | head -c 50000000; echo last');

    expect(output).toMatch(/^first\n[y\n]+\[... \d+ bytes left out ...\][y\n]+last\n$/);
    expect(output.length).toBeLessThanOrEqual(9000);
  });

  it('ends a command at its time limit', async () => {
    const result = await run('trap "" TERM; sleep 100', { timeoutMs: 200 });
    expect(result).toMatchObject({ exitCode: null, timedOut: true });
  });

  it('neither waits for a background child nor leaves it running', async () => {
    const result = await run(`${straggler(enabled)}; echo done`);

    expect(result).toMatchObject({ exitCode: 0, output: 'done\n' });
    await hasEnded();
  });

  it('ends the whole tree on abort, and rejects with the reason', async () => {
    const abort = new AbortController();
    const result = run(`${straggler(enabled)}; sleep 100`, { signal: abort.signal });
    await hasStarted();
    expect(await isRunning(`${dir}/straggler`)).toBe(true);

    abort.abort('cancelled');

    await expect(result).rejects.toBe('cancelled');
    await hasEnded();
  });

  it('ends running commands on close', async () => {
    const own = open({ enabled });
    const result = own.run(`${straggler(enabled)}; sleep 100`).catch(String);
    await hasStarted();

    await own.sandbox.close();

    expect(await result).toContain('closed');
    await hasEnded();
  });

  it("leaves nothing behind a killed worker, and never touches the worker's folder", async () => {
    const [cwd, tmp] = [tempDir(), tempDir()];
    const { mtimeMs } = fs.statSync(cwd);
    const { worker } = await startWorker(enabled, `${straggler(enabled)}; sleep 100`, cwd, tmp);
    await hasStarted();

    worker.kill('SIGKILL');

    await hasEnded();
    await until(() => fs.readdirSync(tmp).length === 0, 'its temporary files to go');
    await until(async () => !(await isRunning(tmp)), 'its network bridge to end');
    expect(fs.statSync(cwd).mtimeMs).toBe(mtimeMs);
  });
}

describe('with the sandbox off', () => behavesAlike(false));

describeWith(['sandbox'], 'in the sandbox', () => {
  behavesAlike(true);

  const { run } = open();

  it('writes only in its workspace, and leaves no placeholders there', async () => {
    const outside = tempDir();

    await run(`echo 1 > made; echo 2 > ../escaped; echo 3 > ${outside}/escaped`);

    expect(fs.readdirSync(dir)).toEqual(['made']);
    expect(fs.readdirSync(data)).not.toContain('escaped');
    expect(fs.readdirSync(outside)).toEqual([]);
  });

  it('reads but cannot change a read-only workspace', async () => {
    put(join(dir, 'file'), 'before');

    const { output } = await run('cat file; echo after > file', { writable: false });

    expect(output).toMatch(/^before/);
    expect(fs.readFileSync(join(dir, 'file'), 'utf8')).toBe('before');
  });

  it('reads its git directory, and can replace neither that nor .git', async () => {
    const head = put(join(data, 'git/HEAD'), 'head');
    put(join(dir, '.git'), 'pointer');

    const { output } = await run(
      `cat ${head} .git; echo x > ${head}; echo x > .git; rm -f .git; mv .git moved`,
      { readable: [dirname(head)] },
    );

    expect(output).toMatch(/^headpointer/);
    expect(fs.readFileSync(head, 'utf8')).toBe('head');
    expect(fs.readFileSync(join(dir, '.git'), 'utf8')).toBe('pointer');
  });

  it('cannot read the data folder, a sibling or another project', async () => {
    const files = [join(data, 'token'), join(data, 'sibling/file'), join(tempDir(), '.env')];
    for (const file of files) put(file, 'made-up');

    const result = await run(`cat ${files.join(' ')}`);

    expect(result.exitCode).toBe(1);
    expect(result.output).not.toContain('made-up');
  });

  it('runs the toolchains of a hidden home, without their credentials', async () => {
    const home = tempDir();
    put(join(home, '.cargo/bin/shim'), '#!/bin/sh\ncat "$RUSTUP_HOME/version"');
    put(join(home, '.rustup/version'), 'rust ');
    put(join(home, 'node/bin/runtime'), `#!/bin/sh\ncat ${put(join(home, 'node/lib/a'), 'node ')}`);
    const venv = join(home, '.local/share/pipx/tool');
    const tool = put(join(venv, 'bin/tool'), `#!/bin/sh\ncat ${venv}/pyvenv.cfg`);
    put(join(venv, 'pyvenv.cfg'), 'python');
    fs.mkdirSync(join(home, '.local/bin'));
    fs.symlinkSync(tool, join(home, '.local/bin/tool'));
    const secrets = [
      ...['.cargo/credentials.toml', '.ssh/id', '.local/share/keyrings/login', 'node/etc/npmrc'],
      '.local/share/pipx/tool/pip.conf',
    ].map((file) => put(join(home, file), 'made-up'));
    const bins = ['.cargo/bin', 'node/bin', '.local/bin'].map((bin) => join(home, bin));
    setEnv({ PATH: [...bins, process.env.PATH].join(':'), RUSTUP_HOME: join(home, '.rustup') });

    const { output } = await open().run(
      `shim; runtime; tool; cat ${secrets.join(' ')} 2>/dev/null`,
    );

    expect(output).toBe('rust node python');
  });

  it('recovers from missing programs without a restart', async () => {
    // macOS needs none.
    if (process.platform !== 'linux') return;
    const fresh = open();
    setEnv({ PATH: tempDir() });
    expect(await fresh.sandbox.problem()).toMatch(/bwrap.*install.*bubblewrap.*SANDBOX=off/);
    await expect(fresh.run('true')).rejects.toThrow('bubblewrap');

    jest.restoreAllMocks();

    expect(await fresh.sandbox.problem()).toBeNull();
  });

  it('finds out when the sandbox is installed but confines nothing', async () => {
    if (process.platform !== 'linux') return;
    const fake = '#!/bin/bash\nwhile [ "$1" != -- ]; do shift; done; shift; exec "$@"';
    setEnv({ PATH: `${dirname(put(join(tempDir(), 'bwrap'), fake))}:${process.env.PATH}` });

    expect(await open().sandbox.problem()).toContain('could read outside');
  });

  it('refuses a path that the runtime would take for a pattern', async () => {
    const hidden = [put(join(tempDir(), 'config[1]'), '')];
    expect(await open({ hidden }).sandbox.problem()).toContain('Rename it');
  });

  it('reaches only allowed hosts', async () => {
    const servers = [0, 1].map(() => createServer((_, reply) => reply.end('hello')));
    await Promise.all(servers.map((server) => once(server.listen(0, '127.0.0.1'), 'listening')));
    const host = (server: Server) => `127.0.0.1:${(server.address() as AddressInfo).port}`;
    const [allowed = '', other] = servers.map(host);
    const online = open({ allowedHosts: [allowed] });
    try {
      // Loopback addresses bypass the proxy unless asked not to.
      expect((await online.run(`curl -sf --noproxy '' ${allowed}`)).output).toBe('hello');
      expect((await online.run(`curl -sf --noproxy '' ${other}`)).exitCode).toBe(22);
      if (process.platform !== 'linux') return;
      expect((await online.run(`curl -sf --noproxy '*' ${other}`)).exitCode).toBe(7);
    } finally {
      for (const server of servers) server.close();
    }
  });

  it('gives a slow reader the whole of a download, though the server has closed', async () => {
    const server = createServer(({ url }, reply) =>
      reply.setHeader('connection', 'close').end(Buffer.alloc(Number(url!.slice(1)))),
    );
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
    // Whether the last bytes have to wait depends on the size.
    const sizes = Array.from({ length: 40 }, (_, n) => 1_000_000 + n * 16_001);
    const download = `curl -s --proxytunnel --noproxy '' ${host}/$n | (sleep 1; wc -c)`;

    const { output } = await open({ allowedHosts: [host] })
      .run(`for n in ${sizes.join(' ')}; do ${download} & done | sort -n`)
      .finally(() => server.close());

    expect(output.trim().split(/\s+/).map(Number)).toEqual(sizes);
  });

  it('sets variables only once the command is confined', async () => {
    const escaped = join(tempDir(), 'escaped');
    const variables = { BASH_ENV: put(join(dir, 'hook'), `touch ${escaped}`), ODD: "'$(a)\n" };

    const { output } = await run('printf %s "$ODD"', { variables });

    expect(output).toBe(variables.ODD);
    expect(fs.existsSync(escaped)).toBe(false);
  });

  it('on Linux, lets two commands listen on one port, each blind to other processes', async () => {
    if (process.platform !== 'linux') return;
    const listen = (own: string, other: string) =>
      run(`node -e "require('net').createServer().listen(8080, '127.0.0.1', () => {
        fs.writeFileSync('${own}', '');
        setInterval(() => fs.existsSync('${other}') && process.exit(), 10);
      })" && ! grep -qs 'jes[t]' /proc/[0-9]*/cmdline`);

    const results = await Promise.all([listen('a', 'b'), listen('b', 'a')]);

    expect(results).toMatchObject([{ exitCode: 0 }, { exitCode: 0 }]);
  });
});
