import { counted } from '@echelon/domain';
import { EXIT, type ExitCode } from '../exit';
import { printResult } from '../view/output';
import { oneLine, paintFor } from '../view/text';
import { webhooksReport } from '../view/webhooks';
import { query, type QueryFlags } from './query';

const PURPOSE = { needsSettings: true };

export async function list(flags: QueryFlags): Promise<ExitCode> {
  const { answer: view, hint } = await query(flags, (client) => client.webhooks.list(), PURPOSE);
  printResult(flags, view, webhooksReport(view, hint, paintFor(process.stdout)));
  return EXIT.ok;
}

export async function test(name: string, flags: QueryFlags): Promise<ExitCode> {
  const { answer } = await query(flags, (client) => client.webhooks.test(name), PURPOSE);
  const { delivered, error } = answer;
  printResult(flags, answer, error === null ? `"${name}" took the test message.` : oneLine(error));
  return delivered ? EXIT.ok : EXIT.failed;
}

export async function retry(name: string, flags: QueryFlags): Promise<ExitCode> {
  const { answer, hint } = await query(flags, (client) => client.webhooks.retry(name), PURPOSE);
  const text =
    answer.retried === 0
      ? `Nothing waits for "${name}".`
      : `Sending ${counted(answer.retried, 'message')} again. To see how it goes: ${hint('webhooks')}`;
  printResult(flags, answer, text);
  return EXIT.ok;
}
