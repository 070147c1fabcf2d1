import { listSome } from '../text';
import type { SettledQuestion } from './schema';

/** As agents are told of it. */
export function settledText({ question, answer, granted, by }: SettledQuestion): string {
  const paths = listSome(question.paths, 20);
  return [
    `Question: ${question.text}`,
    `${by === 'person' ? "The engineer's answer" : 'Answer'}: ${answer}`,
    ...(paths ? [`${paths} may ${granted.length > 0 ? 'now' : 'still not'} be changed.`] : []),
  ].join('\n');
}
