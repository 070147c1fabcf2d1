// The goal, its questions, and the forms that put them to a person.
import { type Commands, type Form, type Goal, type Question, unique } from '@echelon/domain';
import type { CreateParams } from '../api/params';
import { errorsIn, opensRound, textOf } from './history';
import type { Scenario, ScenarioQuestion } from './schema';

const STOCK_REASON = 'It is the most likely reading of the request.';

export function goalOf({ prompt, goal, root }: Scenario): Goal {
  const request = prompt.trim();
  const clip = (text: string, length: number): string => text.slice(0, length).toWellFormed();
  return {
    title: goal?.title ?? root.title ?? clip(request.replaceAll(/\s+/g, ' '), 60).trim(),
    brief: goal?.brief ?? root.brief ?? clip(request, 20_000),
    criteria: goal?.criteria ?? ['The request is met and every check passes.'],
    assumptions: goal?.assumptions ?? [],
  };
}

export function refinementOf(
  scenario: Scenario,
  { messages }: CreateParams,
): Goal & Commands & { questions: Question[] } {
  const { setup = [], checks = [], targets = [] } = scenario.goal ?? {};
  const commands = { setup, checks, targets };
  if (messages.some(opensRound)) {
    const goal = { ...scenario.goal, ...scenario.revisedGoal };
    return { ...goalOf({ ...scenario, goal }), ...commands, questions: [] };
  }

  const limit = /at most (\d+)/i.exec(errorsIn(messages).join('\n'))?.[1];
  const questions = (scenario.questions ?? [])
    .slice(0, Number(limit ?? Infinity))
    .map(({ question, recommended, reason = STOCK_REASON, alternatives = [] }) => ({
      question,
      recommended,
      reason,
      alternatives,
    }));
  return { ...goalOf(scenario), ...commands, questions };
}

export function formsOf(
  { questions = [] }: Scenario,
  { messages }: CreateParams,
): { forms: Form[] } {
  const sections = textOf(messages[0]?.content ?? []).match(/<question>[^]*?<\/question>/g) ?? [];
  // A request may hold only some of the questions, and one question's text may contain another's.
  const longestFirst = questions.toSorted((a, b) => b.question.length - a.question.length);
  const forms = sections.map((section, index) =>
    formOf(
      longestFirst.find(({ question }) => section.includes(question)) ??
        questions[index] ?? { question: `Question ${index + 1}?`, recommended: 'yes' },
    ),
  );
  return { forms };
}

function formOf(scripted: ScenarioQuestion): Form {
  const { question, recommended, reason = STOCK_REASON, alternatives = [] } = scripted;
  const isYesOrNo = /^(yes|no)$/i.test(recommended);
  const kind =
    scripted.kind ?? (isYesOrNo ? 'confirm' : alternatives.length > 0 ? 'choice' : 'text');
  return {
    kind,
    label: question,
    options: kind === 'choice' ? unique([recommended, ...alternatives]) : [],
    recommended: kind === 'confirm' ? recommended.toLowerCase() : recommended,
    reason,
  };
}
