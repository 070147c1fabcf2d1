// The words after `echelon answer ID`, read as an answer to one open item.
import { type Answer, ANSWERS, type Attention } from '@echelon/domain';
import { SetupError } from '@echelon/settings';
import { oneLine } from './view/text';

const ITEM_ID = /^(question|escalation|goal|plan|approval|stuck|budget|poll)-\d+$/;
const VERDICTS = new Map([
  ['approve', true],
  ['reject', false],
]);
const VERBS: string[] = [...VERDICTS.keys(), ...ANSWERS.stuck.shape.action.options];
const CONFIRMS = new Map([
  ['y', 'yes'],
  ['n', 'no'],
]);

export interface Reply {
  itemId: string | null;
  words: string[];
  note?: string;
  recommended?: boolean;
}

export function replyOf(all: string[], { note, recommended }: Partial<Reply>): Reply {
  const [first = '', ...rest] = all;
  const [itemId, words] = ITEM_ID.test(first) ? [first, rest] : [null, all];
  return { itemId, words, note, recommended };
}

export function itemFor({ itemId }: Reply, open: Attention[]): Attention {
  const [item, another] = open.filter(({ id }) => id === (itemId ?? id));
  if (item && !another) return item;
  if (open.length === 0) throw new SetupError('The run is not waiting for an answer.');
  const list = open.map(({ id, kind, nodeId }) => `\n  ${id}  ${kind} at ${oneLine(nodeId)}`);
  const problem = item
    ? "Several items are open. Put the id of one after the run's:"
    : `${itemId} is not open; it may have been answered. Open now:`;
  throw new SetupError(problem + list.join(''));
}

export function answerOf(reply: Reply, item: Attention): Answer {
  const { words, note, recommended } = reply;
  const text = words.join(' ');
  const expecting = (what: string): never => {
    throw new SetupError(`${item.id} is answered with ${what}.`);
  };

  if (item.kind === 'question' || item.kind === 'escalation') {
    const isOneAnswer = recommended ? words.length === 0 : text.trim() !== '';
    if (!isOneAnswer || note !== undefined) expecting('your words in quotes, or --recommended');
    // Whoever types this expects some other item, and would never learn what became of it.
    if (reply.itemId === null && VERBS.includes(text)) {
      throw new SetupError(
        `What is open is a question: ${oneLine(item.form.label)}\n` +
          `If "${text}" is your answer to it, put ${item.id} before it.`,
      );
    }
    const spelt = item.form.kind === 'confirm' ? CONFIRMS.get(text.toLowerCase()) : undefined;
    return { answer: recommended ? item.form.recommended : (spelt ?? text) };
  }
  if (item.kind === 'poll') {
    const parsed = ANSWERS.poll.safeParse({ ratings: words.map(Number), ...(note && { note }) });
    return parsed.data ?? expecting('three ratings from 1 to 5, such as 5 4 5');
  }
  if (item.kind === 'stuck') {
    const parsed = ANSWERS.stuck.shape.action.safeParse(text);
    return {
      action: parsed.data ?? expecting('retry, skip or cancel, and optionally --note'),
      note,
    };
  }
  const approved = VERDICTS.get(text) ?? expecting('approve or reject, and optionally --note');
  return { approved, note };
}
