// Stored entries, for people to read. Only what is named here gets out, so signatures, encrypted
// search results and tool definitions stay behind.
import type { ContentBlockParam } from '@anthropic-ai/sdk/resources/messages';
import type { TranscriptPage, Turn, TurnBlock } from '@echelon/domain';
import { clipMiddle, textBlocks } from '../text';
import type { Entry, Fact } from './facts';

const MAX_BLOCK_LENGTH = 50_000;
const MIN_BLOCK_LENGTH = 200;
/** A page ends with the turn that passes this, and the blocks of one turn share as much. */
const PAGE_LENGTH = 250_000;

type Said = Omit<Turn, 'position'>;

/** An entry, with the number of turns in the entries before it. */
export interface PlacedEntry {
  entry: unknown;
  turnsBefore: number;
}

export function countTurns(entry: unknown): number {
  return turnsOf(entry).length;
}

/** The turns after position `after`, as many as fit in a page. The conversation has `total`. */
export function pageOfTurns(entries: PlacedEntry[], after: number, total: number): TranscriptPage {
  const all = entries.flatMap(({ entry, turnsBefore }) =>
    turnsOf(entry).map((said, index) => ({ position: turnsBefore + index + 1, ...said })),
  );
  const turns: Turn[] = [];
  let length = 0;
  for (const whole of all.filter(({ position }) => position > after)) {
    if (length >= PAGE_LENGTH) break;
    const share = Math.max(MIN_BLOCK_LENGTH, Math.floor(PAGE_LENGTH / whole.blocks.length));
    const blocks = whole.blocks.map((block) => shorten(block, Math.min(share, MAX_BLOCK_LENGTH)));
    turns.push({ ...whole, blocks });
    length += JSON.stringify(blocks).length;
  }
  const last = turns.at(-1)?.position ?? total;
  return { turns, next: last < total ? last : null };
}

function turnsOf(entry: unknown): Said[] {
  return (entry as Entry).facts.flatMap((fact) => {
    const [role, content] = contentOf(fact);
    const blocks = content.flatMap((block) => readable(block) ?? []);
    return blocks.length > 0 ? [{ role, blocks }] : [];
  });
}

function contentOf(fact: Fact): [Turn['role'], ContentBlockParam[]] {
  switch (fact.type) {
    case 'started':
      return ['system', textBlocks(...fact.system)];
    case 'replied':
      return ['assistant', fact.content];
    case 'round-opened':
      return ['user', fact.content];
    case 'tools-answered':
      return ['user', [...fact.results, ...textBlocks(...fact.warnings)]];
    case 'nudged':
    case 'restarted':
      return ['user', textBlocks(...fact.texts)];
    case 'thinking-dropped':
    case 'search-dropped':
      return ['user', []];
  }
}

function readable(block: ContentBlockParam): TurnBlock | null {
  switch (block.type) {
    case 'text':
      return block.text.trim() ? { type: 'text', text: block.text } : null;
    case 'thinking':
      return block.thinking.trim() ? { type: 'thinking', text: block.thinking } : null;
    case 'tool_use':
    case 'server_tool_use':
      return { type: 'call', name: block.name, input: block.input };
    case 'tool_result': {
      const { content = '', is_error: isError = false } = block;
      const parts = typeof content === 'string' ? textBlocks(content) : content;
      const text = parts.flatMap((part) => (part.type === 'text' ? part.text : [])).join('\n');
      return { type: 'result', text, isError };
    }
    case 'web_search_tool_result': {
      const { content } = block;
      if (!Array.isArray(content))
        return { type: 'result', text: content.error_code, isError: true };
      const text = content.map(({ title, url }) => `${title}\n${url}`).join('\n\n');
      return { type: 'result', text, isError: false };
    }
    default:
      return null;
  }
}

function shorten(block: TurnBlock, maxLength: number): TurnBlock {
  if (block.type !== 'call') return { ...block, text: clipMiddle(block.text, maxLength) };
  const json = JSON.stringify(block.input);
  return json.length <= maxLength
    ? block
    : { ...block, input: { clipped: clipMiddle(json, maxLength) } };
}
