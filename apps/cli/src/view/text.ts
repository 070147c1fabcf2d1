import { stripVTControlCharacters, styleText } from 'node:util';
import { formatDuration } from '@echelon/domain';

export type Style = 'bold' | 'dim' | 'green' | 'red' | 'yellow' | 'cyan';
export type Paint = (style: Style, text: string) => string;

export const unpainted: Paint = (_style, text) => text;

export function isTerminal(stream: NodeJS.WriteStream): boolean {
  return stream.isTTY && process.env.TERM !== 'dumb';
}

export function paintFor(stream: NodeJS.WriteStream): Paint {
  if (!isTerminal(stream) || process.env.NO_COLOR) return unpainted;
  return (style, text) => text && styleText(style, text, { validateStream: false });
}

/** Makes text from a model or a repository safe to show: it can no longer steer the terminal. */
export function plain(text: string): string {
  return stripVTControlCharacters(text)
    .replaceAll('\t', '  ')
    .replace(/(?!\n)[\p{Cc}\p{Bidi_Control}]/gu, '');
}

export function oneLine(text: string): string {
  return plain(text).replace(/\s+/g, ' ').trim();
}

/** In whole seconds, so that a clock ticks evenly. */
export function duration(minutes: number): string {
  return formatDuration(Math.floor(minutes * 60) * 1000);
}
