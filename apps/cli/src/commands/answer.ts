import { isLimit, type RunView } from '@echelon/domain';
import { SetupError } from '@echelon/settings';
import type { ExitCode } from '../exit';
import { followAndReport } from '../following';
import { changeOf, isLimitFlag } from '../parsers';
import { answerOf, itemFor, type Reply, replyOf } from '../reply';
import { unlessAborted } from '../signals';
import type { Connection } from '../stack/connect';
import { openRun, type RunFlags } from './open-run';

export async function answer(
  id: string,
  words: string[],
  flags: RunFlags & Pick<Reply, 'note' | 'recommended'>,
): Promise<ExitCode> {
  const reply = replyOf(words, flags);
  // Cancelling and rating set no model to work.
  const needsKey = !/^(cancel|\d \d \d)$/.test(reply.words.join(' '));
  const { connection, signal, run } = await openRun(id, flags, { needsKey });

  // With no answer given, following asks for one, or prints the ways to give it.
  const isGiven = reply.words.length > 0 || reply.recommended || reply.note !== undefined;
  const answered = isGiven ? await unlessAborted(signal, send(connection, run, reply)) : run;
  return followAndReport(connection, answered, signal, flags.json);
}

async function send({ client, hint }: Connection, run: RunView, reply: Reply): Promise<RunView> {
  const item = itemFor(reply, run.attention);
  if (item.kind !== 'budget') return client.answer(run.id, item.id, answerOf(reply, item));

  const cause = run.pauseCause;
  if (!isLimit(cause)) {
    throw new SetupError(`${item.message} To try again:\n  ${hint('resume', run.id)}`);
  }
  const total = reply.words.join(' ');
  if (isLimitFlag(total)) return client.setBudget(run.id, changeOf(cause, total));
  const unit = cause === 'usd' ? 'dollars' : 'minutes';
  throw new SetupError(`${item.id} is answered with the new total in ${unit}, or none.`);
}
