import type { Client } from '@echelon/client';
import { messageOf } from '@echelon/domain';
import { Interrupted } from '../signals';
import type { Item } from '../view/item';
import { tell } from '../view/output';
import { scoreLine } from '../view/report';
import { plain } from '../view/text';
import { Prompts } from './prompts';

/** Never throws: the branch is delivered, and nothing here may change the exit code. */
export async function askPoll(
  client: Client,
  runId: string,
  { id, questions }: Item<'poll'>,
  signal: AbortSignal,
): Promise<void> {
  const open = new AbortController();
  const close = (): void => open.abort(new Interrupted());
  client
    .follow(runId, () => undefined, {
      signal: AbortSignal.any([signal, open.signal]),
      until: ({ run }) => !run.attention.has(id),
    })
    .then(close, close);

  tell('\nHow did it go? Press 1 (no) to 5 (fully), or any other key to skip.');
  try {
    const ratings: number[] = [];
    for (const question of questions) {
      const key = await new Prompts(open.signal).press(question);
      if (!/^[1-5]$/.test(key)) return tell('Skipped.');
      ratings.push(Number(key));
    }
    tell(['Thank you.', ...scoreLine(await client.answer(runId, id, { ratings }))].join('\n'));
  } catch (error) {
    if (!(error instanceof Interrupted)) tell(`The ratings were lost: ${plain(messageOf(error))}`);
  } finally {
    close();
  }
}
