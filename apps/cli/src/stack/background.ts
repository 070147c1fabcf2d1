import { spawn } from 'node:child_process';
import { closeSync, openSync, readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { SetupError } from '@echelon/settings';
import { EXIT } from '../exit';
import { ENTRY } from '../installation';
import { identityOf } from './process-identity';
import { type Gateway, gatewaysOf, isAlive, type Member } from './roster';

const POLL_MS = 50;
const START_MS = 120_000;
const STOP_MS = 120_000;
const MAX_LOG_BYTES = 5_000_000;
const SHOWN_LOG_LINES = 20;

export type LiveGateway = Gateway & { url: string };

export interface BackgroundStack extends Member {
  /** Why it has exited. Null while it lives. */
  failure(): Error | null;
}

/** Starts `serve` apart from this process and its terminal, logging to the data folder. */
export function startBackground(dataDir: string, env: NodeJS.ProcessEnv): BackgroundStack {
  const logPath = logPathOf(dataDir);
  const size = statSync(logPath, { throwIfNoEntry: false })?.size ?? 0;
  const offset = size > MAX_LOG_BYTES ? 0 : size;
  const log = openSync(logPath, offset === size ? 'a' : 'w', 0o600);

  const args = [ENTRY, 'serve', '--background', '--port', '0', '--data-dir', dataDir];
  const child = spawn(process.execPath, args, {
    // The folder that the person is in may be removed while the stack lives.
    cwd: dataDir,
    env: {
      ...env,
      ECHELON_CONFIG: env.ECHELON_CONFIG && resolve(env.ECHELON_CONFIG),
      // Only an explicit `serve` opens a gateway to other machines.
      ECHELON_HOST: undefined,
      ECHELON_PUBLIC_URL: undefined,
      ECHELON_MONITOR_PORT: undefined,
    },
    detached: true,
    stdio: ['ignore', log, log],
  });
  closeSync(log);
  child.unref();

  let failure: Error | null = null;
  let exitCode: number | null | undefined;
  child.once('error', (error) => (failure = error));
  child.once('exit', (code) => (exitCode = code));
  const pid = child.pid ?? NaN;
  return {
    pid,
    identity: identityOf(pid),
    failure: () => (exitCode === undefined ? failure : failureOf(exitCode, logPath, offset)),
  };
}

/** Waits for a gateway of this folder to be up. Calls `start`, once, if none is on its way. */
export async function awaitGateway(
  dataDir: string,
  start: () => BackgroundStack | Promise<BackgroundStack>,
  signal: AbortSignal,
): Promise<LiveGateway> {
  let started: BackgroundStack | undefined;
  for (const deadline = Date.now() + START_MS; Date.now() < deadline; await sleep(POLL_MS)) {
    signal.throwIfAborted();
    const gateways = gatewaysOf(dataDir).others();
    const up = gateways.find((one): one is LiveGateway => one.stage === 'up' && one.url !== null);
    if (up) return up;
    // Ours may have given way to one that another command started at the same moment.
    if (gateways.length > 0) continue;

    started ??= await start();
    const failure = started.failure();
    if (failure) throw failure;
  }
  throw new Error(
    `The local stack is not up after ${START_MS / 1000} s. See ${logPathOf(dataDir)}.`,
  );
}

/** Asks a stack to close, and waits until its process has gone. */
export async function stopStack(stack: Member & Partial<Gateway>): Promise<void> {
  // A second signal would cut its closing short.
  if (stack.stage !== 'closing' && isAlive(stack)) process.kill(stack.pid, 'SIGTERM');
  for (const deadline = Date.now() + STOP_MS; isAlive(stack); await sleep(POLL_MS)) {
    if (Date.now() < deadline) continue;
    throw new Error(
      `The local stack is still closing after ${STOP_MS / 1000} s. To end it: kill ${stack.pid}`,
    );
  }
}

function logPathOf(dataDir: string): string {
  return join(dataDir, 'stack.log');
}

function failureOf(exitCode: number | null, logPath: string, offset: number): Error {
  const output = readFileSync(logPath).subarray(offset).toString().trim();
  const lastError = output.split(/^error: /m).at(-1) ?? '';
  if (exitCode === EXIT.badInput) return new SetupError(lastError);
  const tail = output.split('\n').slice(-SHOWN_LOG_LINES).join('\n');
  return new Error(`The local stack exited while starting. The end of ${logPath}:\n${tail}`);
}
