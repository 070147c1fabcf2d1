import { canonicalJson, hashOf } from '../hash';
import { Chain } from './chain';
import { reject } from './errors';
import type { ModelRules } from './models';
import type { Block, PromptParams, ToolDefinition, Ttl } from './params';
import { checkHistory } from './rules/history';
import { checkSettings } from './rules/settings';
import { checkTools } from './rules/tools';

const CHARACTERS_PER_TOKEN = 2.5;
const MAX_MARKERS = 4;

/** The prompt up to the end of one block. */
export interface Prefix {
  cacheKey: string;
  tokens: number;
  /** For the cache's lookback. A run of tool calls, or of results, shares one. */
  position: number;
  markers: Ttl[];
}

export interface Prompt {
  tokens: number;
  prefixes: Prefix[];
  /** Left at the end of the prompt, ready to sign the reply. */
  chain: Chain;
}

export const tokensIn = (characters: number): number =>
  Math.ceil(characters / CHARACTERS_PER_TOKEN);

/** Checks a prompt and measures it, in the order the cache sees it: tools, system, messages. */
export function readPrompt(params: PromptParams, rules: ModelRules): Prompt {
  checkSettings(params, rules);
  checkTools(params);
  checkHistory(params.messages);

  const chain = new Chain(params.model);
  const prefixes: Prefix[] = [];
  const settings = canonicalJson([params.thinking, params.tool_choice, params.output_config]);
  let scope = params.model;
  let tokens = 0;
  let position = 0;
  let lastType: unknown;

  const add = (section: string, block: Block | ToolDefinition): void => {
    tokens += tokensIn(chain.add(section, block));
    const isToolBlock = block.type === 'tool_use' || block.type === 'tool_result';
    if (!isToolBlock || block.type !== lastType) position += 1;
    lastType = block.type;
    // The chain leaves thinking out, so the count is what tells when some has been removed.
    const cacheKey = `${scope} ${chain.hash} ${tokens}`;
    prefixes.push({ cacheKey, tokens, position, markers: markersOf(block) });
  };
  const addThinking = (thinking: string, signature: string, path: string): void => {
    if (!chain.verify(thinking, signature, path)) return;
    tokens += tokensIn(thinking.length + signature.length);
    position += 1;
  };

  for (const tool of params.tools) add('tools', tool);
  for (const block of params.system) add('preamble', block);
  scope = hashOf(params.model, settings);
  for (const [index, { role, content }] of params.messages.entries()) {
    for (const [at, block] of content.entries()) {
      const path = `messages.${index}.content.${at}`;
      if (block.type === 'thinking') addThinking(block.thinking, block.signature, path);
      else if (block.type === 'redacted_thinking') addThinking('', block.data, path);
      else add(role, block);
    }
  }

  if (params.cache_control) markLastBlock(prefixes, params.cache_control.ttl);
  checkMarkers(prefixes.flatMap((prefix) => prefix.markers));
  return { tokens, prefixes, chain };
}

function markersOf(block: Block | ToolDefinition): Ttl[] {
  const inner = block.type === 'tool_result' ? block.content.flatMap(markersOf) : [];
  return 'cache_control' in block && block.cache_control
    ? [...inner, block.cache_control.ttl]
    : inner;
}

function markLastBlock(prefixes: Prefix[], ttl: Ttl): void {
  const markers = prefixes.at(-1)?.markers ?? [];
  if (markers.length === 0) markers.push(ttl);
  if (markers.at(-1) !== ttl) {
    reject("cache_control: the top-level ttl differs from the last block's own");
  }
}

function checkMarkers(markers: Ttl[]): void {
  if (markers.length > MAX_MARKERS) {
    reject(
      `A maximum of ${MAX_MARKERS} blocks with cache_control may be provided. ` +
        `Found ${markers.length}.`,
    );
  }
  if (markers.includes('5m') && markers.lastIndexOf('1h') > markers.indexOf('5m')) {
    reject('cache_control: a 1h marker must not come after a 5m marker');
  }
}
