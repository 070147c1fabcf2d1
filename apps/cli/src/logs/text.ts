import { clip, counted, describeFinding, type Judgment, type TurnBlock } from '@echelon/domain';
import { block, type Page } from '../view/page';
import { oneLine } from '../view/text';
import type { LogEntry } from './reader';

const MAX_LINES = 12;
const MAX_LINE_LENGTH = 300;
const ROLES = { system: 'Instructions', user: 'Prompt', assistant: 'Says' };

/** Lays entries out one after another, with a heading wherever the conversation changes. */
export function logWriter(page: Page, isFull: boolean): (entry: LogEntry) => string[] {
  const { paint } = page;
  const heading = (text: string): string => `\n${paint('bold', `== ${oneLine(text)}`)}`;
  // Behind a bar, no text of a model or a command can pass for a line of ours.
  const quote = (text: string | null): string[] =>
    text?.trim() ? [block(page, text, '  | ')] : [];
  const short = (text: string, lines: number): string[] =>
    quote(isFull ? text : firstLines(text, lines));

  const blockLines = (role: keyof typeof ROLES, part: TurnBlock): string[] => {
    switch (part.type) {
      case 'text':
        return [
          paint('cyan', ROLES[role]),
          ...(role === 'assistant' ? quote(part.text) : short(part.text, MAX_LINES)),
        ];
      case 'thinking':
        return [paint('dim', 'Thinks'), ...short(part.text, 1)];
      case 'call':
        return [
          paint('cyan', `Calls ${oneLine(part.name)}`),
          ...fieldsOf(part.input).flatMap((field) => short(field, MAX_LINES)),
        ];
      case 'result':
        return [
          part.isError ? paint('red', 'Error') : paint('dim', 'Result'),
          ...short(part.text, MAX_LINES),
        ];
    }
  };

  let current: string | null = null;
  const begun = new Set<string>();
  return (entry) => {
    const previous = current;
    current = entry.type === 'turn' ? entry.conversation.name : null;
    switch (entry.type) {
      case 'turn': {
        const { name, step, version } = entry.conversation;
        if (entry.role === 'assistant') begun.add(name);
        // What comes before the model's first word is a long briefing, much the same each time.
        const blocks = isFull || begun.has(name) ? entry.blocks : [];
        return [
          ...(current === previous ? [] : [heading(`${step}, version ${version}`)]),
          ...blocks.flatMap((part) => blockLines(entry.role, part)),
        ];
      }
      case 'gate':
        return [heading(titleOf(entry)), ...quote(entry.log ?? entry.text), ...audit(entry)];
      case 'baseline':
        return [heading('the checks on the base, before any change'), ...quote(entry.log)];
    }
  };
}

function titleOf({ gate, isPassed, verdict, version, attempt }: Judgment): string {
  const outcome = `${isPassed ? 'passed' : 'failed'}${verdict ? ` (${verdict.review.verdict})` : ''}`;
  return `${gate ? `${gate} gate` : 'execution'} ${outcome}, version ${version}, attempt ${attempt}`;
}

function audit({ verdict }: Judgment): string[] {
  return (verdict?.findings ?? []).map((finding) => {
    const waiver = verdict?.review.waivers.find(({ id }) => id === finding.id);
    const waived = waiver ? ` Waived: ${waiver.reason}` : '';
    return `  Audit: ${oneLine(describeFinding(finding) + waived)}`;
  });
}

function fieldsOf(input: unknown): string[] {
  return Object.entries(typeof input === 'object' && input ? input : { input })
    .map(([name, value]) => [name, typeof value === 'string' ? value : JSON.stringify(value)])
    .flatMap(([name, text]) => (text === '' || text === '[]' ? [] : `${name}: ${text}`));
}

function firstLines(text: string, most: number): string {
  const lines = text.trim().split('\n');
  const shown = lines.slice(0, most).map((line) => clip(line, MAX_LINE_LENGTH));
  const rest = lines.length - most;
  return [...shown, ...(rest > 0 ? [`… ${counted(rest, 'more line')}`] : [])].join('\n');
}
