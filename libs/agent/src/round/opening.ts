import type { ToolResultBlockParam, ToolUseBlockParam } from '@anthropic-ai/sdk/resources/messages';
import type { Fact } from '../conversation/facts';
import type { History } from '../conversation/history';
import { textBlocks } from '../text';
import type { AgentJob } from '../types';
import { SUBMIT, submitTool } from './submit';
import { resultOf } from './tool-calls';

const CARRY_ON = `Carry on with your task, and call ${SUBMIT} when it is finished.`;

/** The facts that open a round, and the conversation too if it is new. */
export function opening<Answer>(job: AgentJob<Answer>, history: History): Fact[] {
  const texts = history.isStarted ? textBlocks(job.followUp) : textBlocks(job.brief, job.followUp);
  const opened: Fact = {
    type: 'round-opened',
    round: job.round,
    content: [
      ...history.openCalls.map(close),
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
  return [{ type: 'started', system, tools: [...tools, submitTool(job.answer.schema)] }, opened];
}

/** The API wants a result for every call, even one that an earlier round left behind. */
function close(call: ToolUseBlockParam): ToolResultBlockParam {
  return call.name === SUBMIT
    ? resultOf(call, 'Your answer was received. What follows calls for a new one.', false)
    : resultOf(call, 'Interrupted. Check whether this took effect before you rely on it.', true);
}
