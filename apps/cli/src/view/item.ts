// What an attention item says, for a prompt and for the printed next steps alike.
import {
  type Attention,
  clip,
  type Escalation,
  type Goal,
  isAbout,
  lastEntryOf,
} from '@echelon/domain';
import { block, bullets, type Page, paragraphs, section } from './page';
import { oneLine } from './text';

const MAX_MESSAGE_LENGTH = 2000;
const LOG_LINES = 20;
const MAX_LOG_LINE_LENGTH = 300;

export type Item<Kind extends Attention['kind']> = Attention & { kind: Kind };

export function goalText({ title, brief, criteria, assumptions }: Goal, page: Page): string {
  return paragraphs(
    section(page, `Goal: ${oneLine(title)}`, brief),
    bullets(page, 'Done when', criteria),
    bullets(page, 'Assuming', assumptions),
  );
}

export function questionTitle(item: Item<'question' | 'escalation'>): string {
  const label = oneLine(item.form.label);
  if (isAbout(item, 'question')) {
    return `${item.nodeId} asks: ${label} (Why you are asked: ${oneLine(item.about.unmet.join(' '))})`;
  }
  return item.kind === 'question' ? `Question ${item.number} of ${item.of}: ${label}` : label;
}

export function stuckText({ nodeId, message }: Attention, page: Page): string {
  const why = block(page, clip(message, MAX_MESSAGE_LENGTH), '  | ');
  return `${oneLine(nodeId)} is stuck:\n${why}`;
}

export function logEnd(
  log: string,
  { about: { command } }: Escalation<'baseline'>,
  page: Page,
): string {
  const lines = lastEntryOf(log, command).trimEnd().split('\n').slice(-LOG_LINES);
  const end = lines.map((line) => clip(line, MAX_LOG_LINE_LENGTH)).join('\n');
  return `The log ends:\n${block(page, end, '  | ')}`;
}
