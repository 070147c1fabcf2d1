import type { ToolResultBlockParam, ToolUseBlockParam } from '@anthropic-ai/sdk/resources/messages';
import type { Conversation } from '../conversation/conversation';
import type { Fact } from '../conversation/facts';
import { searchTool } from '../conversation/web-search';
import { textBlocks } from '../text';
import type { AgentJob } from '../types';
import { SUBMIT, submitTool } from './submit';
import { resultOf } from './tool-calls';

const CARRY_ON = `Carry on with your task, and call ${SUBMIT} when it is finished.`;

/** The facts that open a round, and the conversation too if it is new. */
export function opening<Answer>(
  job: AgentJob<Answer>,
  { history, progress }: Conversation,
): Fact[] {
  const isBriefed = history.isStarted && progress.topic === job.topic;
  const texts = isBriefed ? textBlocks(job.followUp) : textBlocks(job.brief, job.followUp);
  const opened: Fact = {
    type: 'round-opened',
    round: job.round,
    topic: job.topic,
    content: [
      ...history.openToolCalls.map(close),
      ...(texts.length > 0 ? texts : textBlocks(CARRY_ON)),
    ],
  };
  if (history.isStarted) return [opened];

  const tools = job.tools.map(({ name, description, inputSchema }) => ({
    name,
    description,
    input_schema: { ...inputSchema, type: 'object' as const },
  }));
  const system = textBlocks(...job.system).map((block) => block.text);
  const search = job.webSearch ? [searchTool(job.webSearch)] : [];
  // Without this the API holds each field of an input back until it is whole.
  const eager = job.onDraft && { eager_input_streaming: true };
  const submit = { ...submitTool(job.answer.schema), ...eager };
  return [{ type: 'started', system, tools: [...tools, ...search, submit] }, opened];
}

/** The API wants a result for every call, even one that an earlier round left behind. */
function close(call: ToolUseBlockParam): ToolResultBlockParam {
  return call.name === SUBMIT
    ? resultOf(call, 'Your answer was received. What follows calls for a new one.', false)
    : resultOf(call, 'Interrupted. Check whether this took effect before you rely on it.', true);
}
