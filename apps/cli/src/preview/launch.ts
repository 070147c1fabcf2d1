// Runs a preview's commands on the person's machine, until they press Ctrl-C.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { realpath } from 'node:fs/promises';
import { connect } from 'node:net';
import { join, sep } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ENTRY_PAGE, type Launch } from '@echelon/domain';
import { SetupError } from '@echelon/settings';
import express from 'express';
import getPort from 'get-port';
import { EXIT, type ExitCode } from '../exit';
import { aborted, unlessAborted } from '../signals';
import { print, tell } from '../view/output';
import { oneLine } from '../view/text';
import { previewEnvironment } from './environment';

const POLL_MS = 100;
const GRACE_MS = 3000;

export async function choosePort({ server }: Launch, wanted: number | undefined): Promise<number> {
  const port = wanted ?? server?.port ?? (await getPort());
  if (!(await isListening(port))) return port;
  throw new SetupError(`Port ${port} is in use. Stop what listens there, or give another --port.`);
}

export async function launchIn(
  dir: string,
  { build, server, output }: Launch,
  port: number,
  signal: AbortSignal,
): Promise<ExitCode> {
  for (const command of build) {
    const ending = await unlessAborted(signal, start(command, dir, {}).ended);
    if (ending !== 'code 0') throw new Error(`That command ended with ${ending}.`);
  }
  const announce = (path: string): void => {
    print(oneLine(`http://localhost:${port}${path}`));
    tell('It is up. Ctrl-C stops it and removes its folder.');
  };
  if (!server) {
    await serveFolder(join(dir, output ?? '.'), port);
    announce('/');
    await aborted(signal);
    return EXIT.ok;
  }

  const { ended, kill } = start(server.start, dir, { PORT: String(port) });
  const over = Promise.race([ended, aborted(signal)]).then(() => true);
  tell(`Waiting for it on port ${port}…`);
  let isUp = false;
  while (!isUp && !(await Promise.race([over, sleep(POLL_MS)]))) isUp = await isListening(port);
  if (isUp) announce(server.path);
  await over;
  if (!signal.aborted) throw new Error(`The server ended by itself, with ${await ended}.`);

  kill('SIGTERM');
  await Promise.race([ended, sleep(GRACE_MS)]);
  return EXIT.ok;
}

/** In a process group of its own, so that all that it starts can be ended with it. */
function start(
  command: string,
  cwd: string,
  env: Record<string, string>,
): { ended: Promise<string>; kill: (signal: NodeJS.Signals) => void } {
  tell(`$ ${oneLine(command)}`);
  const child = spawn('bash', ['-c', command], {
    cwd,
    env: { ...previewEnvironment(), ...env },
    detached: true,
    stdio: ['ignore', process.stderr, process.stderr],
  });
  const kill = (signal: NodeJS.Signals): void => {
    try {
      if (child.pid !== undefined) process.kill(-child.pid, signal);
    } catch {
      // Nothing is left of it.
    }
  };
  const killAll = (): void => kill('SIGKILL');
  // Ahead of the listener that removes its folder.
  process.prependOnceListener('exit', killAll);
  const ended = once(child, 'exit').then(() => {
    process.off('exit', killAll);
    killAll();
    return child.signalCode ?? `code ${child.exitCode}`;
  });
  return { ended, kill };
}

async function serveFolder(folder: string, port: number): Promise<void> {
  const root = await realpath(folder);
  const app = express().get('/{*parts}', async (request, response) => {
    const { parts = [] } = request.params as { parts?: string[] };
    const asked = join(root, ...parts, request.path.endsWith('/') ? ENTRY_PAGE : '');
    const real = await realpath(asked).catch(() => '');
    if (real.startsWith(root + sep)) response.sendFile(real.slice(root.length), { root });
    else response.sendStatus(404);
  });
  await once(app.listen(port, '127.0.0.1'), 'listening');
}

async function isListening(port: number): Promise<boolean> {
  const socket = connect({ host: 'localhost', port });
  const isConnected = await once(socket, 'connect').then(Boolean, () => false);
  socket.destroy();
  return isConnected;
}
