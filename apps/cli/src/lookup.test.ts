import { ProblemError } from '@echelon/client';
import { expect, it } from '@jest/globals';
import { ifNoCall } from './lookup';
import { runView } from './test/views';

const hint = (...args: string[]): string => ['echelon', ...args].join(' ');
const refusal = (status: number): ProblemError =>
  new ProblemError({ type: 'about:blank', title: 'Refused', status, detail: 'In its own words.' });

it("names the command that lists a run's calls, when it has no such call", () => {
  const explain = ifNoCall(runView(), 'answer-3', hint);

  expect(() => explain(refusal(404))).toThrow(/no call "answer-3".*\n {2}echelon self-audit r1$/);
  expect(() => explain(refusal(409))).toThrow('In its own words.');
});
