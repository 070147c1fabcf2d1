import type { TextBlockParam } from '@anthropic-ai/sdk/resources/messages';

/** The API rejects blank text, so blank texts get no block. */
export function textBlocks(...texts: (string | undefined)[]): TextBlockParam[] {
  return texts.flatMap((text) => (text?.trim() ? [{ type: 'text', text }] : []));
}

/** Keeps both ends: a command's output opens with what it did and closes with how that went. */
export function clipMiddle(text: string, maxLength: number): string {
  if (text.length <= maxLength) return text;

  const gap = `\n[The middle of these ${text.length} characters is left out.]\n`;
  const half = Math.floor((maxLength - gap.length) / 2);
  return (text.slice(0, half) + gap + text.slice(-half)).toWellFormed();
}

/** A JSON copy without half surrogate pairs. One would get every later request rejected. */
export function wellFormed<Value>(value: Value): Value {
  const json = JSON.stringify(value, (_key, part: unknown) =>
    typeof part === 'string' ? part.toWellFormed() : part,
  );
  return JSON.parse(json) as Value;
}
