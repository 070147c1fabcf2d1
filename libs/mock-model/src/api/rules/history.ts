import { reject } from '../errors';
import type { Block, Message } from '../params';

/** Consecutive messages of one role, which the service merges. */
interface Turn {
  role: Message['role'];
  path: string;
  blocks: Block[];
}

export function checkHistory(messages: Message[]): void {
  const turns = mergeTurns(messages);
  const ids = new Set<string>();

  for (const [index, turn] of turns.entries()) {
    const [previous, next] = [turns[index - 1], turns[index + 1]];
    if (turn.role === 'system' && (previous?.role !== 'user' || next?.role === 'user')) {
      reject(`${turn.path}: a system message belongs after a user message, and not before one`);
    }
    if (turn.role === 'user') checkResults(turn, previous);

    const answered = new Set(resultIds(next));
    for (const id of callIds(turn)) {
      if (ids.has(id)) reject(`${turn.path}: \`tool_use\` ids must be unique, but ${id} is not`);
      ids.add(id);
      if (!answered.has(id)) {
        reject(
          `${turn.path}: \`tool_use\` ids were found without \`tool_result\` blocks ` +
            `immediately after: ${id}`,
        );
      }
    }
  }
}

function checkResults(turn: Turn, previous: Turn | undefined): void {
  const results = resultIds(turn);
  const unanswered = new Set(callIds(previous));

  for (const id of results) {
    if (!unanswered.delete(id)) {
      reject(
        `${turn.path}: unexpected \`tool_use_id\` ${id}. Each \`tool_result\` must answer its ` +
          'own `tool_use` in the previous message',
      );
    }
  }
  if (turn.blocks.slice(0, results.length).some((block) => block.type !== 'tool_result')) {
    reject(`${turn.path}: \`tool_result\` blocks must come first in their message`);
  }
  if (previous && awaitsServerTool(previous) && turn.blocks.length > results.length) {
    reject(`${turn.path}: only \`tool_result\` blocks may follow an unresolved server tool call`);
  }
}

function awaitsServerTool({ blocks }: Turn): boolean {
  const resolved = new Set(blocks.map((block) => 'tool_use_id' in block && block.tool_use_id));
  return blocks.some((block) => block.type === 'server_tool_use' && !resolved.has(block.id));
}

function mergeTurns(messages: Message[]): Turn[] {
  const turns: Turn[] = [];
  for (const [index, { role, content }] of messages.entries()) {
    const last = turns.at(-1);
    if (last?.role === role) last.blocks.push(...content);
    else turns.push({ role, path: `messages.${index}`, blocks: [...content] });
  }
  return turns;
}

const callIds = (turn: Turn | undefined): string[] =>
  turn?.blocks.flatMap((block) => (block.type === 'tool_use' ? [block.id] : [])) ?? [];

const resultIds = (turn: Turn | undefined): string[] =>
  turn?.blocks.flatMap((block) => (block.type === 'tool_result' ? [block.tool_use_id] : [])) ?? [];
