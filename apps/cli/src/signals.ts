import { once } from 'node:events';
import { EXIT } from './exit';

export { unlessAborted } from '@echelon/workspace/waiting';

/** npm and shells pass on a signal that the terminal has already sent, so one Ctrl-C comes twice. */
const ECHO_MS = 200;

/** The person, or the system, asked this process to stop. */
export class Interrupted extends Error {}

/** Aborts at the first signal, so that the command can tidy up. A second one exits at once. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  let firstAt: number | undefined;
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(name, () => {
      firstAt ??= Date.now();
      if (Date.now() - firstAt > ECHO_MS) process.exit(EXIT.interrupted);
      controller.abort(new Interrupted());
    });
  }
  return controller.signal;
}

export async function aborted(signal: AbortSignal): Promise<void> {
  if (!signal.aborted) await once(signal, 'abort');
}

/** For a command with nothing else to do: Node would not stay for a signal alone. */
export async function stayUntil(signal: AbortSignal): Promise<void> {
  const staying = setInterval(() => undefined, 60_000);
  await aborted(signal);
  clearInterval(staying);
}
