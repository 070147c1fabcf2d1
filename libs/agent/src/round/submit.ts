import type { Tool as ToolDefinition } from '@anthropic-ai/sdk/resources/messages';
import { problemsOf, toolInputOf } from '@echelon/domain';
import * as z from 'zod';
import type { AgentJob } from '../types';

export const SUBMIT = 'submit';

/** Not a strict tool: strict schemas cannot hold the bounds and patterns that answers have. */
export function submitTool(schema: z.ZodType): ToolDefinition {
  return {
    name: SUBMIT,
    description:
      'Gives your final answer and ends your work. Call it alone, once you have seen the results ' +
      'of all your other calls. Only what you submit is read: text outside it reaches no one. ' +
      'If the answer is invalid you are told why, and can submit it again.',
    input_schema: toolInputOf(schema),
  };
}

export async function validate<Answer>(
  { schema, check }: AgentJob<Answer>['answer'],
  input: unknown,
): Promise<{ answer: Answer } | { problems: string[] }> {
  const parsed = schema.safeParse(input);
  if (!parsed.success) return { problems: problemsOf(parsed.error) };
  const problems = (await check?.(parsed.data)) ?? [];
  return problems.length > 0 ? { problems } : { answer: parsed.data };
}

export function rejection(problems: string[]): string {
  return [
    'Your answer was not accepted:',
    ...problems.map((problem) => `- ${problem}`),
    `Fix every problem, then call ${SUBMIT} again with the whole answer.`,
  ].join('\n');
}
