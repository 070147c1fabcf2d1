import { type Outcome, previewSchema } from '@echelon/domain';
import {
  assignmentSections,
  goalSections,
  type StepContext,
  type StepHandler,
} from '@echelon/worker';
import { Injectable } from '@nestjs/common';

const PROMPT = `A coding task is about to be carried out. Write a preview of its result, so that the \
engineer can tell at a glance whether it is what they meant: the command and its output, the request \
and its response, the new signatures with an example call, or the text on the screen.

Use under 25 lines of Markdown. Show what the task says and invent no further feature. Mark any detail that it leaves open. Nothing has been \
run, so claim no test result. Call \`submit\` with it straight away.`;

@Injectable()
export class PreviewHandler implements StepHandler<'preview'> {
  readonly kind = 'preview';

  async handle(step: StepContext<'preview'>): Promise<Outcome> {
    const asked = await step.ask({
      system: [PROMPT, goalSections(step.task)],
      brief: assignmentSections(step.task),
      answer: { schema: previewSchema },
      maxTokens: 4000,
      maxTurns: 3,
      // Its leaf is waiting.
      deadlineMs: 15_000,
    });
    return asked.type === 'answered' ? { type: 'previewed', ...asked.answer } : asked;
  }
}
