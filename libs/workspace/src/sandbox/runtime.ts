/**
 * sandbox-runtime, hosted in a small process of its own. In ours it would scan and protect the
 * user's working directory, take over SIGINT and SIGTERM, block the event loop for each command,
 * and leave its network bridge behind after a kill. The host turns a script into a confined one
 * and runs the proxy; commands stay our own children.
 */
import { spawn, type ChildProcess } from 'node:child_process';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import type { SandboxRuntimeConfig } from '@anthropic-ai/sandbox-runtime';
import { Mutex } from 'async-mutex';
import { AwakeTimer } from '../awake-timer';
import { killGroup } from '../kill-group';
import { PROXY_VARIABLES } from './environment';
import type { FilesystemPolicy } from './policy';
import { FINISH_WRITES, KEEP_LOOKUPS } from './proxy-patches';
import { makeTempFolder, removeTempFolder } from './scratch';

/** Source text, because the product is bundled and has no file for the host to run. */
const HOST = `${KEEP_LOOKUPS}${FINISH_WRITES}
  import { rmSync } from 'node:fs';
  import { pathToFileURL } from 'node:url';
  const [entry, config] = process.argv.slice(1);
  const folder = process.cwd();
  process.on('disconnect', () => {
    rmSync(folder, { recursive: true, force: true });
    process.kill(0, 'SIGKILL');
  });
  process.on('message', async ({ script, filesystem }) => {
    try {
      const { SandboxManager } = await import(pathToFileURL(entry));
      await SandboxManager.initialize(JSON.parse(config));
      const bridge = SandboxManager.getLinuxHttpSocketPath();
      if (bridge) filesystem.allowRead.push(bridge);
      const confined = await SandboxManager.wrapWithSandbox(script, 'bash', { filesystem });
      if (bridge && !confined.includes('apply-seccomp')) throw 'Unix sockets cannot be blocked';
      process.send({ confined }, () => {});
    } catch (error) {
      process.send({ error: String(error) }, () => {});
    }
  });`;

type Reply = { confined: string } | { error: string };

/** On Linux the runtime starts the command without waiting for its end of the proxy to listen. */
const AWAIT_PROXY =
  'for _ in {1..500}; do : 2>/dev/null <>/dev/tcp/127.0.0.1/3128 && break; sleep 0.01; done; ';

const TRIES = 3;
const REPLY_LIMIT_MS = 30_000;

export class Runtime {
  private readonly turns = new Mutex();
  private host?: { child: ChildProcess; folder: string };

  constructor(private readonly allowedHosts: string[]) {}

  /** A bash script that runs `script` under `policy`. */
  confine(script: string, policy: FilesystemPolicy): Promise<string> {
    const usesBridge = process.platform === 'linux' && this.allowedHosts.length > 0;
    // Its seccomp program runs inside the sandbox.
    const vendored = join(dirname(entryFile()), '..', 'vendor');
    const request = {
      script: usesBridge ? AWAIT_PROXY + script : script,
      filesystem: { ...policy, allowRead: [...(policy.allowRead ?? []), vendored] },
    };
    return this.turns.runExclusive(async () => {
      // The runtime's own time limits are short enough for a busy machine to miss. A new host
      // comes last, as it cuts the connections of running commands.
      for (let tried = 1; ; tried++) {
        if (tried === TRIES) await this.stop();
        const reply = await ask(await this.liveHost(), request);
        if ('confined' in reply) return reply.confined;
        if (tried === TRIES) throw new Error(`The sandbox could not be set up: ${reply.error}`);
      }
    });
  }

  async stop(): Promise<void> {
    const { host } = this;
    this.host = undefined;
    if (!host) return;
    if (host.child.connected) killGroup(host.child.pid);
    await removeTempFolder(host.folder);
  }

  private async liveHost(): Promise<ChildProcess> {
    if (this.host?.child.connected) return this.host.child;
    await this.stop();
    const folder = await makeTempFolder();
    const config = JSON.stringify(this.config());
    const proxies = Object.fromEntries(PROXY_VARIABLES.map((name) => [name, process.env[name]]));
    const child = spawn(
      process.execPath,
      ['--input-type=module', '-e', HOST, entryFile(), config],
      {
        cwd: folder,
        env: { ...proxies, PATH: process.env.PATH, HOME: homedir(), TMPDIR: folder },
        detached: true,
        stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
      },
    );
    // A failure to start shows as a failed request.
    child.on('error', () => undefined);
    // Its bridge would outlive it.
    child.on('exit', () => killGroup(child.pid));
    child.unref();
    child.channel?.unref();
    this.host = { child, folder };
    return child;
  }

  private config(): SandboxRuntimeConfig {
    return {
      // macOS has no private loopback, and without the shared one no test could run a server.
      network: { allowedDomains: this.allowedHosts, deniedDomains: [], allowLocalBinding: true },
      filesystem: { denyRead: [], allowWrite: [], denyWrite: [] },
      // It would only search the host's working directory, which is empty.
      ripgrep: { command: 'true' },
    };
  }
}

function ask(host: ChildProcess, request: object): Promise<Reply> {
  return new Promise((resolve) => {
    const finish = (reply: Reply): void => {
      timer.clear();
      host.off('message', finish).off('disconnect', lost);
      resolve(reply);
    };
    const lost = (): void => finish({ error: 'its host process ended' });
    // Killed, so that a late reply cannot be taken for the next request's.
    const timer = new AwakeTimer(REPLY_LIMIT_MS, () => killGroup(host.pid));
    host.on('message', finish).on('disconnect', lost);
    host.send(request, (error) => error && lost());
  });
}

function entryFile(): string {
  return createRequire(import.meta.url).resolve('@anthropic-ai/sandbox-runtime');
}
