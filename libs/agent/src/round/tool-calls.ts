import type { ToolResultBlockParam, ToolUseBlockParam } from '@anthropic-ai/sdk/resources/messages';
import type { ToolsAnswered } from '../conversation/facts';
import { clipMiddle } from '../text';
import type { AgentJob } from '../types';
import { SUBMIT } from './submit';

const MAX_RESULT_LENGTH = 60_000;

const SUBMIT_NOT_ALONE =
  `Not accepted: ${SUBMIT} must be the only call in its reply. Read the results of your other ` +
  'calls, then submit again.';

/** Runs one reply's calls in order. Nothing is stored until all have run, so a crash repeats them. */
export async function runToolCalls(
  calls: ToolUseBlockParam[],
  { tools, checkpoints, signal }: Pick<AgentJob<unknown>, 'tools' | 'checkpoints' | 'signal'>,
): Promise<Pick<ToolsAnswered, 'results' | 'checkpoint'>> {
  const results: ToolResultBlockParam[] = [];
  let wrote = false;

  for (const call of calls) {
    const tool = tools.find(({ name }) => name === call.name);
    if (!tool) {
      const names = [...tools.map(({ name }) => name), SUBMIT].join(', ');
      const unknown = `There is no tool named "${call.name}". Use one of: ${names}.`;
      results.push(resultOf(call, call.name === SUBMIT ? SUBMIT_NOT_ALONE : unknown, true));
      continue;
    }
    // A copy, so that no tool can change the history.
    const { text, isError } = await tool.run(structuredClone(call.input), signal, call.id);
    // The output of a command that the abort killed is not its result.
    signal.throwIfAborted();
    results.push(resultOf(call, text, isError));
    wrote ||= tool.writes;
  }
  return { results, checkpoint: wrote ? await checkpoints?.save() : undefined };
}

export function resultOf(
  call: ToolUseBlockParam,
  text: string,
  isError: boolean,
): ToolResultBlockParam {
  const content = clipMiddle(text, MAX_RESULT_LENGTH);
  return {
    type: 'tool_result',
    tool_use_id: call.id,
    content: content.trim() ? content : '(no output)',
    ...(isError && { is_error: true }),
  };
}
