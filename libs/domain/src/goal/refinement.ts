import type { Form, Goal, Question } from '../answers';

/** The way from a request to a goal that a person has accepted. */
export interface Refinement {
  /** Raised each time that the goal goes back to its author. */
  round: number;
  /** Null while its author is at work. */
  proposal: Goal | null;
  questions: Question[];
  /** One for each question. Null until they are rendered. */
  forms: Form[] | null;
  /** What the person said when they last sent the goal back. */
  note: string | null;
}

export interface Answered {
  question: string;
  answer: string;
  isRecommended: boolean;
}

export function checkQuestions(questions: Question[], most: number): string[] {
  return questions.length <= most
    ? []
    : [`Ask at most ${most} questions. Settle the others yourself, and list them as assumptions.`];
}

export function checkForms(forms: Form[], questions: Question[]): string[] {
  if (forms.length !== questions.length) {
    return [`Give ${questions.length} forms, one for each question.`];
  }
  return forms.flatMap(({ kind, options, recommended }, index) => {
    if (kind === 'choice' && (options.length < 2 || !options.includes(recommended))) {
      return [`Form ${index + 1} needs two or more options, with the recommended one among them.`];
    }
    return kind === 'confirm' && recommended !== 'yes' && recommended !== 'no'
      ? [`Form ${index + 1} must recommend "yes" or "no".`]
      : [];
  });
}

/** Stands in when no model rendered the question. */
export function plainForm({ question, recommended, reason, alternatives }: Question): Form {
  const options = alternatives.length > 0 ? [recommended, ...alternatives] : [];
  return {
    kind: options.length > 0 ? 'choice' : 'text',
    label: question,
    options,
    recommended,
    reason,
  };
}

export function answerTo(form: Form, given: string | boolean): Answered {
  const answer = typeof given === 'string' ? given : given ? 'yes' : 'no';
  const isRecommended = answer.trim().toLowerCase() === form.recommended.toLowerCase();
  return { question: form.label, answer, isRecommended };
}

/** The goal when nobody is there to answer. */
export function assuming(goal: Goal, questions: Question[]): Goal {
  const taken = questions.map(({ question, recommended }) => `${question} ${recommended}`);
  return { ...goal, assumptions: [...goal.assumptions, ...taken] };
}
