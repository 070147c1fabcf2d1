import { reject } from '../errors';
import type { ModelRules } from '../models';
import type { CreateParams, PromptParams } from '../params';

export function checkSettings(params: PromptParams, rules: ModelRules): void {
  const { model, thinking } = params;
  const { effort } = params.output_config;

  if (thinking && !rules.thinkingTypes.includes(thinking.type)) {
    reject(`thinking.type: "${thinking.type}" is not supported for ${model}`);
  }
  if (effort && !rules.effort) reject(`output_config.effort: not supported for ${model}`);
  if (thinking?.type === 'disabled' && (effort === 'xhigh' || effort === 'max')) {
    reject(`thinking.type: "disabled" is not supported at effort "${effort}"`);
  }
  if (forcesTool(params) && !rules.forcedToolChoice) {
    reject(`tool_choice: type "${params.tool_choice.type}" is not supported for ${model}`);
  }
}

export function checkMaxTokens(params: CreateParams, rules: ModelRules): void {
  if (params.max_tokens > rules.maxOutputTokens) {
    reject(
      `max_tokens: ${params.max_tokens} > ${rules.maxOutputTokens}, which is the maximum ` +
        `allowed number of output tokens for ${params.model}`,
    );
  }
  if (params.max_tokens === 0 && (params.stream || params.output_config.format)) {
    reject('max_tokens: 0 cannot be streamed or combined with an output format');
  }
}

export function thinks(params: PromptParams, rules: ModelRules): boolean {
  if (forcesTool(params)) return false;
  const type = params.thinking?.type;
  return type
    ? type === 'adaptive' || type === 'enabled'
    : rules.thinkingTypes.includes('adaptive');
}

const forcesTool = ({ tool_choice: choice }: PromptParams): boolean =>
  choice.type === 'any' || choice.type === 'tool';
