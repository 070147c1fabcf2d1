// How an escalated question is put to a person, and how their words are read.
import type { Form } from '../answers';
import { listSome, unique } from '../text';
import type { AskedQuestion, OpenQuestion } from './schema';

export type PathChoice = 'allow' | 'refuse' | 'replan';

const MEANING: Record<PathChoice, string> = {
  allow: '"allow" to let it',
  refuse: '"refuse" to have it do without',
  replan: '"replan" to have its lead divide the work again',
};

/** `choices` are those that are open to a request for paths. */
export function formFor(question: OpenQuestion, choices: PathChoice[]): Form {
  const { text, options, paths, escalated } = question;
  const assessment = escalated?.assessment;
  const reason = assessment?.reason ?? "It is the executor's own choice.";
  if (paths.length > 0) {
    const wanted: PathChoice[] = (assessment?.allowsPaths ?? true) ? ['allow', 'replan'] : [];
    const meanings = choices.map((choice) => MEANING[choice]).join(', ');
    return {
      kind: 'choice',
      label: `${text}\n\nIt asks to change ${listSome(paths, 20)}. Answer ${meanings}.`,
      options: choices,
      recommended: wanted.find((choice) => choices.includes(choice)) ?? 'refuse',
      reason,
    };
  }
  const answers = unique(assessment ? [assessment.answer, ...assessment.alternatives] : options);
  const isChoice = answers.length > 1;
  return {
    kind: isChoice ? 'choice' : 'text',
    label: text,
    options: isChoice ? answers : [],
    recommended: answers[0] ?? '',
    reason,
  };
}

/** Null for other words, which grant nothing. */
export function pathChoiceIn({ paths }: AskedQuestion, answer: string): PathChoice | null {
  const words = new Map<string, PathChoice>([
    ['allow', 'allow'],
    ['yes', 'allow'],
    ['refuse', 'refuse'],
    ['no', 'refuse'],
    ['replan', 'replan'],
  ]);
  return paths.length > 0 ? (words.get(answer.trim().toLowerCase()) ?? null) : null;
}
