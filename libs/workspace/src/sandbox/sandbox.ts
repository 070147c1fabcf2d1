import { tmpdir } from 'node:os';
import type { Mirrors } from '@echelon/domain';
import type { CommandResult } from '../types';
import { diagnose, missingPrograms } from './diagnosis';
import { commandEnvironment } from './environment';
import { fullDiskAmong, HindranceError } from '../hindrance';
import { filesystemPolicy, type Access } from './policy';
import { prelude } from './prelude';
import { probeConfinement } from './probe';
import { Runtime } from './runtime';
import { RUN_COMMAND, withScratch } from './scratch';
import { after, fitForServers } from './shell';
import { supervise, type Limits } from './supervise';
import { findToolchains, type Toolchains } from './toolchains';

export interface SandboxOptions {
  enabled: boolean;
  /** Such as `registry.npmjs.org`, `*.example.com` or `127.0.0.1:8080`. */
  allowedHosts: string[];
  /** Echelon's data folder, config file and workspace root. */
  hidden: string[];
  /** Package managers are pointed at them. Their hosts must be among the allowed ones. */
  mirrors?: Mirrors;
}

export type RunOptions = Access &
  Limits & { variables?: Record<string, string>; startsServers?: boolean };

/** Runs the commands that a model or a plan wrote. A process needs only one. */
export class Sandbox {
  private readonly runtime: Runtime;
  private readonly closing = new AbortController();
  private readonly running = new Set<Promise<unknown>>();
  private toolchains?: Promise<Toolchains>;
  private verdict?: Promise<string | null>;

  constructor(private readonly options: SandboxOptions) {
    this.runtime = new Runtime(options.allowedHosts);
  }

  /** Whether each command has ports of its own. */
  get hasPrivateNetwork(): boolean {
    return this.options.enabled && process.platform === 'linux';
  }

  /** Why commands cannot be confined here, and the fix. Null if they can, or the sandbox is off. */
  async problem(): Promise<string | null> {
    if (!this.options.enabled) return null;
    const problem = await (this.verdict ??= this.test());
    // Only success is remembered, so that a fix needs no restart.
    if (problem !== null) this.verdict = undefined;
    return problem;
  }

  /** Rejects with the signal's reason on abort, once the command's processes have been killed. */
  async run(command: string, options: RunOptions): Promise<CommandResult> {
    options.signal.throwIfAborted();
    const problem = await this.problem();
    if (problem !== null) throw new Error(problem);
    const result = await this.execute(command, options);
    // Whatever its exit code: a write that was cut short can go unnoticed.
    const full = await fullDiskAmong([options.dir, tmpdir()], result.output);
    if (full) throw new HindranceError(full);
    return result;
  }

  /** Ends the commands that are still running, and refuses new ones. */
  async close(): Promise<void> {
    this.closing.abort(new Error('The sandbox was closed.'));
    await Promise.allSettled(this.running);
    await this.runtime.stop();
  }

  private async test(): Promise<string | null> {
    const missing = await missingPrograms();
    if (missing.length > 0) return diagnose({ missing });
    const failure = await probeConfinement((command, options) => this.execute(command, options));
    return failure === null ? null : diagnose({ failure });
  }

  private execute(command: string, options: RunOptions): Promise<CommandResult> {
    this.closing.signal.throwIfAborted();
    const { enabled, hidden, mirrors = {} } = this.options;
    const first = prelude({ ...options, mirrors, hasPrivateNetwork: this.hasPrivateNetwork });
    const result = withScratch(after(first, command), async (scratch) => {
      const toolchains = await (this.toolchains ??= findToolchains());
      const script = enabled
        ? await this.runtime.confine(
            RUN_COMMAND,
            await filesystemPolicy({ access: options, hidden, scratch, toolchains }),
          )
        : RUN_COMMAND;
      return supervise(options.startsServers ? fitForServers(script) : script, {
        ...options,
        env: commandEnvironment(process.env, toolchains.env, scratch),
        scratchDir: scratch.dir,
        signal: AbortSignal.any([options.signal, this.closing.signal]),
      });
    }).finally(() => this.running.delete(result));
    this.running.add(result);
    return result;
  }
}
