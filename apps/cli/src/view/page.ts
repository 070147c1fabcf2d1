// Long text from models and people, laid out to be read.
import wrapAnsi from 'wrap-ansi';
import { type Paint, paintFor, plain, unpainted } from './text';

const MAX_COLUMNS = 100;
const MIN_TEXT_COLUMNS = 20;

export interface Page {
  paint: Paint;
  columns: number;
}

/** For a pipe or a file, where lines are left whole. */
export const PLAIN_PAGE: Page = { paint: unpainted, columns: Infinity };

export function pageFor(stream: NodeJS.WriteStream): Page {
  const columns = stream.columns > 0 ? Math.min(stream.columns - 1, MAX_COLUMNS) : Infinity;
  return { paint: paintFor(stream), columns };
}

/** The text made safe and wrapped, with `first` before its first line and `rest` before the others. */
export function block({ columns }: Page, text: string, first = '  ', rest = first): string {
  const room = Math.max(MIN_TEXT_COLUMNS, columns - first.length);
  // Wrapping trims, which would flatten code and lists.
  const wrap = (line: string): string[] => {
    const indent = ' '.repeat(Math.max(0, line.search(/\S/)));
    const lines = wrapAnsi(line, Math.max(MIN_TEXT_COLUMNS, room - indent.length)).split('\n');
    return lines.map((part) => indent + part);
  };
  return plain(text)
    .trim()
    .split('\n')
    .flatMap((line) => (line.length > room ? wrap(line) : line))
    .map((line, index) => ((index === 0 ? first : rest) + line).trimEnd())
    .join('\n');
}

/** Empty if it has nothing to say, as is `bullets`. */
export function section(page: Page, heading: string, text: string | null | undefined): string {
  return text ? `${page.paint('bold', heading)}\n${block(page, text)}` : '';
}

export function bullets(page: Page, heading: string, items: string[]): string {
  const lines = items.map((item) => block(page, item, '  - ', '    '));
  return lines.length > 0 ? [page.paint('bold', heading), ...lines].join('\n') : '';
}

export function paragraphs(...all: string[]): string {
  return all.filter(Boolean).join('\n\n');
}
