// Models' text on GitHub, where words act: they notify people, close issues and load images.
// Backslashes stop Markdown but not mentions or references, which only a code span stops.
import { clip } from '../text';

const CLOSING =
  /\b(close[sd]?|fix(?:e[sd])?|resolve[sd]?)\b[:\s]*(?=(?:[\w.-]+\/[\w.-]+)?#\d|GH-\d|https?:\/\/\S{1,300}\/(?:issues|pull)\/\d)/gi;
const LIVE_WORD = /@|#\d|GH-\d|:\/\/|www\./i;
const MARKUP = /[\\`*_[\]<>&~|$#]/g;
const LIST_MARKER = /^[-+]|(?<=^\d+)[.)](?= |$)/;

/** GitHub closes an issue only if its number comes right after the keyword. */
export function withoutClosing(text: string): string {
  return text.replace(CLOSING, '$1 issue ');
}

/** One line of Markdown that shows the text and does nothing. Its own code spans are kept. */
export function prose(text: string, maxLength: number): string {
  return flat(text, maxLength)
    .split(/(`[^`]+`)/)
    .flatMap((part, index) =>
      index % 2 === 1 ? part : part.split(/( )/).filter(Boolean).map(inertWord),
    )
    .reduce((line, next) => line + (line.endsWith('`') && /^\\?`/.test(next) ? ' ' : '') + next, '')
    .replace(LIST_MARKER, '\\$&');
}

export function code(text: string, maxLength: number): string {
  return span(flat(text, maxLength));
}

/** A title is not Markdown, and may become a commit's subject. */
export function inertTitle(text: string, maxLength: number): string {
  const title = flat(text, maxLength).replace(/(?<!\w)@(?=\w)|#(?=\d)|\bGH-(?=\d)/gi, '$&\u2060');
  return clip(title, maxLength);
}

function inertWord(word: string): string {
  return LIVE_WORD.test(word) ? span(word) : word.replace(MARKUP, '\\$&');
}

function span(text: string): string {
  const longest = Math.max(0, ...(text.match(/`+/g) ?? []).map(({ length }) => length));
  const fence = '`'.repeat(longest + 1);
  return longest > 0 || text === '' ? `${fence} ${text} ${fence}` : fence + text + fence;
}

function flat(text: string, maxLength: number): string {
  const line = text.replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, ' ').trim();
  return withoutClosing(clip(line.toWellFormed(), maxLength));
}
