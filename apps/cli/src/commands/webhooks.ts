import type { Client } from '@echelon/client';
import { EXIT, type ExitCode } from '../exit';
import { interruption, unlessAborted } from '../signals';
import { connect } from '../stack/connect';
import type { Hint } from '../view/hint';
import { print, printJson } from '../view/output';
import { count, oneLine, paintFor } from '../view/text';
import { webhooksReport } from '../view/webhooks';

interface Flags {
  dataDir?: string;
  json?: boolean;
}

export async function list(flags: Flags): Promise<ExitCode> {
  await show(
    flags,
    (api) => api.list(),
    (view, hint) => webhooksReport(view, hint, paintFor(process.stdout)),
  );
  return EXIT.ok;
}

export async function test(name: string, flags: Flags): Promise<ExitCode> {
  const { delivered } = await show(
    flags,
    (api) => api.test(name),
    ({ error }) => (error === null ? `"${name}" took the test message.` : oneLine(error)),
  );
  return delivered ? EXIT.ok : EXIT.failed;
}

export async function retry(name: string, flags: Flags): Promise<ExitCode> {
  await show(
    flags,
    (api) => api.retry(name),
    ({ retried }, hint) =>
      retried === 0
        ? `Nothing waits for "${name}".`
        : `Sending ${count(retried, 'message')} again. To see how it goes: ${hint('webhooks')}`,
  );
  return EXIT.ok;
}

async function show<T extends object>(
  { dataDir, json }: Flags,
  ask: (api: Client['webhooks']) => Promise<T>,
  textOf: (answer: T, hint: Hint) => string,
): Promise<T> {
  const signal = interruption();
  const { client, hint } = await connect(dataDir, signal, { needsSettings: true });
  const answer = await unlessAborted(signal, ask(client.webhooks));
  if (json) printJson(answer);
  else print(textOf(answer, hint));
  return answer;
}
