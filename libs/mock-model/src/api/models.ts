import type Anthropic from '@anthropic-ai/sdk';

export type ThinkingType = 'adaptive' | 'enabled' | 'disabled' | 'between_tools';

export interface ModelRules {
  contextWindow: number;
  maxOutputTokens: number;
  minCacheTokens: number;
  thinkingTypes: ThinkingType[];
  effort: boolean;
  forcedToolChoice: boolean;
  prefill: boolean;
}

const CURRENT: ModelRules = {
  contextWindow: 1_000_000,
  maxOutputTokens: 128_000,
  minCacheTokens: 512,
  thinkingTypes: ['adaptive'],
  effort: true,
  forcedToolChoice: false,
  prefill: false,
};

const DIFFERENCES = new Map<string, Partial<ModelRules>>([
  ['claude-sonnet-5-5', { thinkingTypes: ['adaptive', 'between_tools'] }],
  ['claude-haiku-5-5', { thinkingTypes: ['adaptive', 'disabled'], forcedToolChoice: true }],
  [
    'claude-haiku-4-5',
    {
      contextWindow: 200_000,
      maxOutputTokens: 64_000,
      minCacheTokens: 4096,
      thinkingTypes: ['enabled', 'disabled'],
      effort: false,
      forcedToolChoice: true,
      prefill: true,
    },
  ],
]);

/** An id that is not known here gets the rules of the current models. */
export function rulesFor(model: string, contextWindow?: number): ModelRules {
  const rules = { ...CURRENT, ...DIFFERENCES.get(model) };
  return { ...rules, contextWindow: contextWindow ?? rules.contextWindow };
}

export function canReadThinking(reader: string, writer: string): boolean {
  return writer !== 'claude-fable-5-2' || reader === writer || reader === 'claude-mythos-5-2';
}

export function describeModel(id: string, contextWindow?: number): Anthropic.ModelInfo {
  const rules = rulesFor(id, contextWindow);
  return {
    type: 'model',
    id,
    display_name: id,
    created_at: new Date(0).toISOString(),
    lifecycle: 'active',
    deprecated_at: null,
    retires_at: null,
    line: null,
    capabilities: null,
    max_input_tokens: rules.contextWindow,
    max_tokens: rules.maxOutputTokens,
  };
}
