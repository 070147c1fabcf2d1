import { checkForms, formsSchema, type Outcome, type Question } from '@echelon/domain';
import { joined, section, type StepContext, type StepHandler } from '@echelon/worker';
import { Injectable } from '@nestjs/common';

const PROMPT = `An engineer is about to be asked some questions about a coding request. Turn each into a \
form that can be answered in seconds: "confirm" for a yes or no, "choice" where the likely answers can be \
listed, and "text" otherwise.

Keep each question's meaning and its recommended answer, and add no option of your own. Use plain words. \
Call \`submit\` straight away.`;

@Injectable()
export class FormHandler implements StepHandler<'form'> {
  readonly kind = 'form';

  async handle(step: StepContext<'form'>): Promise<Outcome> {
    const { questions } = step.task;
    const asked = await step.ask({
      system: [PROMPT],
      brief: joined(...questions.map(questionSection)),
      answer: { schema: formsSchema, check: ({ forms }) => checkForms(forms, questions) },
      maxTokens: 8000,
      maxTurns: 3,
      // A person is waiting, and the questions can be asked as they are.
      deadlineMs: 20_000,
    });
    return asked.type === 'answered' ? { type: 'rendered', ...asked.answer } : asked;
  }
}

function questionSection({ question, recommended, reason, alternatives }: Question): string {
  const others = alternatives.map((alternative) => `Alternative: ${alternative}`);
  return section(
    'question',
    [question, `Recommended: ${recommended}`, `Reason: ${reason}`, ...others].join('\n'),
  );
}
