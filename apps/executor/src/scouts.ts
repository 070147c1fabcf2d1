// A station's read-only sub-agents. They do the wide reading, so that its own context stays small.
import { createHash } from 'node:crypto';
import type { Tool } from '@echelon/agent';
import { scoutConversation, scoutSchema, type Setback, toolInputOf } from '@echelon/domain';
import {
  joined,
  RepositoryNotes,
  type RoleWorkspace,
  section,
  type StepContext,
} from '@echelon/worker';
import { Injectable } from '@nestjs/common';
import * as z from 'zod';

const PROMPT = `Another agent has a question about this repository, and you answer it by reading. You \
cannot change files. Whatever you write stays in that agent's context for a long time, so give only the \
answer, with exact paths, lines and names. If you could not find it, say so.`;

const inputSchema = z.object({
  questions: z
    .array(z.string().min(1).max(2000))
    .min(1)
    .max(4)
    .describe('Each goes to an agent of its own, which knows nothing of your work.'),
});

/** Ends the station's step with its call unanswered, so that the scouts resume when it does. */
export class ScoutSetback extends Error {
  constructor(readonly setback: Setback) {
    super(`A scout met a setback: ${setback.type}.`);
  }
}

@Injectable()
export class Scouts {
  constructor(private readonly notes: RepositoryNotes) {}

  tool(step: StepContext<'exec'>, tier: string, open: RoleWorkspace['open']): Tool {
    const ask = async (question: string, key: string): Promise<string> => {
      const { task } = step;
      const asked = await step.ask(
        {
          system: [await this.notes.of(task.base), PROMPT],
          brief: section('question', question),
          workspace: { open, writable: false },
          answer: { schema: scoutSchema },
          maxTurns: 20,
        },
        { tier, conversation: scoutConversation(task, key) },
      );
      if (asked.type === 'answered') return asked.answer.answer;
      if (asked.type === 'failed') return `No answer. ${asked.reason}`;
      throw new ScoutSetback(asked);
    };

    return {
      name: 'scout',
      description:
        'Sends read-only agents to answer questions about your checkout, and gives their short ' +
        'answers. Use it for searching and surveying; read for yourself the files that you will edit.',
      inputSchema: toolInputOf(inputSchema),
      writes: false,
      async run(input, _signal, callId) {
        const parsed = inputSchema.safeParse(input);
        if (!parsed.success) return { text: z.prettifyError(parsed.error), isError: true };
        const key = createHash('sha256').update(callId).digest('hex').slice(0, 12);
        const asking = parsed.data.questions.map((question, at) => ask(question, `${key}.${at}`));
        // None may still be at work when the step ends.
        await Promise.allSettled(asking);
        const answers = await Promise.all(asking);
        return {
          text: joined(...answers.map((answer) => section('answer', answer))),
          isError: false,
        };
      },
    };
  }
}
