import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Mask } from '@echelon/domain';
import { AwakeTimer } from '../awake-timer';
import { killGroup } from '../kill-group';
import type { CommandResult } from '../types';
import { HindranceError } from '../hindrance';
import { within } from '../waiting';
import { CappedOutput, maskedOutput } from './output';

export interface Limits {
  timeoutMs: number;
  maxOutputBytes: number;
  signal: AbortSignal;
  /** Applied before the output is cut, so that no cut leaves part of a secret. */
  mask?: Mask;
}

/** How long output may trail the shell's exit. Only a leftover child makes it take that long. */
const DRAIN_MS = 500;

/**
 * Leads the command's process group. Descriptor 3 reaches its end only when this process has died,
 * and then the first line clears up in its place. `cat` gives the command a real pipe, because
 * Node's are sockets, on which `> /dev/stderr` fails.
 */
const SUPERVISOR = `
  (trap '' TERM; read -r <&3; kill -TERM 0; rm -rf "$2"; kill -KILL 0) >/dev/null 2>&1 &
  exec 3<&- 4> >(cat)
  bash -c "$1" >&4 2>&4 4>&-
  exit $?`;

/** Runs a bash script within its limits, and kills its process group however it ends. */
export async function supervise(
  script: string,
  options: Limits & { dir: string; env: Record<string, string>; scratchDir: string },
): Promise<CommandResult> {
  const { signal } = options;
  signal.throwIfAborted();
  const startedAt = performance.now();
  const child = spawn('bash', ['-c', SUPERVISOR, 'bash', script, options.scratchDir], {
    cwd: options.dir,
    env: options.env,
    detached: true,
    stdio: ['ignore', 'pipe', 'ignore', 'pipe'],
  });
  await once(child, 'spawn').catch((cause: Error) => {
    throw new Error(`Cannot start bash in ${options.dir}: ${cause.message}`, { cause });
  });

  const output = maskedOutput(new CappedOutput(options.maxOutputBytes), options.mask);
  const drained = new Promise<void>((resolve) => {
    child.stdout?.on('data', (chunk: Buffer) => output.add(chunk)).on('close', resolve);
  });
  const kill = (): void => killGroup(child.pid);
  let expired = false;
  const timer = new AwakeTimer(options.timeoutMs, () => {
    expired = true;
    kill();
  });
  signal.addEventListener('abort', kill);

  try {
    await once(child, 'exit');
    const durationMs = Math.round(performance.now() - startedAt);
    timer.clear();
    // The command's own time limits and connections may not have lived through a sleep.
    const isVoid = timer.hasSlept && child.exitCode !== 0;
    await within(DRAIN_MS, drained).catch(() => undefined);
    // If the event loop was held up, output may be waiting behind that timer.
    await nextTurn();
    signal.throwIfAborted();
    if (isVoid) throw new HindranceError('The machine slept while a command ran. It is run again.');
    const { exitCode } = child;
    return { exitCode, timedOut: expired && exitCode === null, output: output.text(), durationMs };
  } finally {
    timer.clear();
    signal.removeEventListener('abort', kill);
    kill();
    for (const stream of child.stdio) stream?.destroy();
  }
}
