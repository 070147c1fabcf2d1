// Every step runs several short processes, so this uses child_process itself: execa spends about
// three times as long on the event loop for each.
import { spawn } from 'node:child_process';
import type { Readable, Writable } from 'node:stream';
import { killGroup } from '../kill-group';

export interface Program {
  name: string;
  args: string[];
  /** The whole environment: nothing is inherited. */
  env: NodeJS.ProcessEnv;
  /** The top of the file system, unless it is given. */
  cwd?: string;
  user?: { uid: number; gid: number };
}

export interface Exit {
  /** Null if it was killed. */
  code: number | null;
  /** The end of it. */
  stderr: string;
  /** Why it could not start. */
  obstacle?: string;
}

export interface Running {
  stdin: Writable;
  stdout: Readable;
  /** Rejects only if a launcher could not see it through. */
  ended: Promise<Exit>;
  /** Ends it, with all that it started. */
  kill(): void;
}

const MAX_STDERR_CHARS = 2000;

export function startHere({
  name,
  args,
  env,
  cwd = '/',
  user,
}: Program): Running & { pid?: number } {
  // In a session of its own, nothing that it starts can reach a terminal to prompt on.
  const child = spawn(name, args, { env, ...user, cwd, detached: true });
  const { pid, stdin, stdout } = child;
  const exit: Omit<Exit, 'code'> = { stderr: '' };
  let hasEnded = false;

  child.on('error', ({ message }) => (exit.obstacle = message));
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    exit.stderr = (exit.stderr + text).slice(-MAX_STDERR_CHARS);
  });
  // A broken pipe only means that it has ended, and its exit code says how.
  stdin.on('error', () => undefined);
  const ended = new Promise<Exit>((resolve) => {
    child.on('close', (code) => {
      hasEnded = true;
      resolve({ ...exit, code });
    });
  });
  return { pid, stdin, stdout, ended, kill: () => void (hasEnded || killGroup(pid)) };
}
