import { describe, expect, it } from '@jest/globals';
import { answerOf, itemFor, replyOf } from './reply';

const form = { kind: 'confirm', label: 'Sort?', options: [], recommended: 'yes', reason: 'Tidy.' };
const item = (id) => ({ id, kind: id.split('-')[0], nodeId: 'root', message: '', form });

function read(open, words, flags = {}) {
  const reply = replyOf(words, flags);
  return answerOf(reply, itemFor(reply, open.map(item)));
}

describe('the words of an answer', () => {
  it.each([
    [['question-1'], ['only', 'ASCII'], {}, { answer: 'only ASCII' }],
    [['question-1'], ['N'], {}, { answer: 'no' }],
    [['question-1'], [], { recommended: true }, { answer: 'yes' }],
    [['question-1'], ['question-1', 'skip'], {}, { answer: 'skip' }],
    [['goal-1'], ['approve'], {}, { approved: true }],
    [
      ['stuck-1', 'approval-2'],
      ['approval-2', 'reject'],
      { note: 'No' },
      { approved: false, note: 'No' },
    ],
    [['stuck-1'], ['retry'], { note: 'Go' }, { action: 'retry', note: 'Go' }],
    [['poll-1'], ['5', '1', '3'], {}, { ratings: [5, 1, 3] }],
  ])('with %j open, reads %j %j', (open, words, flags, answer) => {
    expect(read(open, words, flags)).toEqual(answer);
  });

  it.each([
    [[], ['approve'], /not waiting/],
    [['stuck-1', 'stuck-2'], ['skip'], /Several[^]*stuck-1[^]*stuck-2/],
    [['plan-2'], ['plan-1', 'approve'], /plan-1 is not open[^]*plan-2/],
    [['question-1'], ['approve'], /is a question: Sort\?/],
    [['question-1'], [' '], /your words/],
    [['plan-1'], ['aprove'], /approve or reject/],
    [['stuck-1'], ['approve'], /retry, skip or cancel/],
    [['poll-1'], ['5', '6', '1'], /from 1 to 5/],
  ])('with %j open, refuses %j', (open, words, message) => {
    expect(() => read(open, words)).toThrow(message);
  });
});
