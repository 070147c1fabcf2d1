import { pipeline } from 'node:stream/promises';
import { AwakeTimer } from '../awake-timer';
import { hindranceToGit } from '../hindrance';
import { start } from '../launch/launcher';
import type { Program } from '../launch/program';
import { GitError } from './errors';

export type GitContext = Pick<Program, 'env' | 'user'>;

interface CallOptions {
  input?: string | Buffer | AsyncIterable<Buffer>;
  timeoutMs?: number;
  /** Ends a git that is running, with the signal's reason. */
  signal?: AbortSignal;
}

const DEFAULT_TIMEOUT_MS = 10 * 60_000;

/** Runs git in one fixed environment. */
export class Git {
  constructor(private readonly context: GitContext) {}

  /** Whom git runs as, if not this process's user. */
  get user(): GitContext['user'] {
    return this.context.user;
  }

  with(env: NodeJS.ProcessEnv): Git {
    return new Git({ ...this.context, env: { ...this.context.env, ...env } });
  }

  /** Settings go by the environment, where they outrank every file and need no quoting. */
  withConfig(settings: [key: string, value: string][]): Git {
    let count = Number(this.context.env.GIT_CONFIG_COUNT ?? 0);
    const env: NodeJS.ProcessEnv = {};
    for (const [key, value] of settings) {
      env[`GIT_CONFIG_KEY_${count}`] = key;
      env[`GIT_CONFIG_VALUE_${count++}`] = value;
    }
    return this.with({ ...env, GIT_CONFIG_COUNT: String(count) });
  }

  as(user: GitContext['user']): Git {
    return new Git({ ...this.context, user });
  }

  async bytes(args: string[], options?: CallOptions): Promise<Buffer> {
    return Buffer.concat(await Array.fromAsync(this.stream(args, options)));
  }

  async lines(args: string[], options?: CallOptions): Promise<string[]> {
    return (await this.bytes(args, options)).toString().split('\n').filter(Boolean);
  }

  async line(args: string[], options?: CallOptions): Promise<string> {
    return (await this.lines(args, options))[0] ?? '';
  }

  /** The output of a command run with `-z`, one character for each byte, as in a RawPath. */
  async records(args: string[], options?: CallOptions): Promise<string[]> {
    return (await this.bytes(args, options)).toString('latin1').split('\0').filter(Boolean);
  }

  /** Starts on the first read, throws at the end if git failed, and ends git if left early. */
  async *stream(args: string[], options: CallOptions = {}): AsyncGenerator<Buffer> {
    const { input = '', timeoutMs = DEFAULT_TIMEOUT_MS, signal } = options;
    const command = args[0] === '-C' ? args[2] : args[0];
    signal?.throwIfAborted();
    const child = start({ name: 'git', args, ...this.context });

    let failure: Error | undefined;
    const stop = (cause?: Error): void => {
      failure ??= cause;
      child.kill();
    };
    const timer = new AwakeTimer(timeoutMs, () =>
      stop(new GitError(`${command}`, `no answer within ${timeoutMs / 1000} s`)),
    );
    signal?.addEventListener('abort', () => stop(signal.reason as Error));
    if (typeof input === 'string' || Buffer.isBuffer(input)) child.stdin.end(input);
    else pipeline(reportingFailure(input, stop), child.stdin).catch(() => undefined);

    try {
      yield* child.stdout as AsyncIterable<Buffer>;
      const { code, stderr, obstacle } = await child.ended;
      if (obstacle) throw new Error(`Cannot run git (${obstacle}). Install git.`);
      if (failure) throw failure;
      if (code === 0) return;
      throw (
        hindranceToGit(stderr) ?? new GitError(`${command}`, stderr.trim() || `exit code ${code}`)
      );
    } finally {
      timer.clear();
      stop();
      await child.ended;
    }
  }
}

async function* reportingFailure(
  input: AsyncIterable<Buffer>,
  report: (cause: Error) => void,
): AsyncGenerator<Buffer> {
  try {
    for await (const chunk of input) yield chunk;
  } catch (cause) {
    report(cause as Error);
  }
}
