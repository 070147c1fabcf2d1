import type { Progress, Streak } from '../conversation/progress';
import { clipMiddle } from '../text';
import { SUBMIT } from './submit';

const MAX_REJECTIONS = 3;
const MAX_NUDGES = 2;
const MAX_STREAK = 10;
const WARN_AT_STREAK = 5;

export const NUDGE =
  `You stopped without calling ${SUBMIT}, and no one reads or answers plain text. If work remains, ` +
  `carry on with it. Otherwise call ${SUBMIT} now.`;

/** Why the round may not have another turn, if it may not. */
export function boundReached(progress: Progress, maxTurns: number): string | null {
  const { rejections, streak, nudgesInARow, turns } = progress;
  if (rejections.length > MAX_REJECTIONS) {
    const problems = clipMiddle(rejections.at(-1)?.join('; ') ?? '', 2000);
    return `The model gave ${rejections.length} invalid answers. Still to be fixed: ${problems}`;
  }
  if (streak && streak.length >= MAX_STREAK) {
    return (
      `The model made the same failing ${streak.tool} call ${streak.length} times in a row. ` +
      `It needs another approach than ${clipMiddle(streak.input, 300)}`
    );
  }
  if (nudgesInARow > MAX_NUDGES) {
    return (
      `The model stopped ${nudgesInARow} times in a row without calling ${SUBMIT}. ` +
      'Make the task clearer, or use a stronger tier.'
    );
  }
  if (turns >= maxTurns) {
    return (
      `The model used all ${maxTurns} of its turns without an answer. ` +
      'Split the task, or use a stronger tier.'
    );
  }
  return null;
}

/** What the model should know of the bounds that it is nearing. */
export function warnings(turns: number, maxTurns: number, streak: Streak | null): string[] {
  const texts: string[] = [];
  if (streak && streak.length >= WARN_AT_STREAK && streak.length < MAX_STREAK) {
    texts.push(
      `The same ${streak.tool} call has failed ${streak.length} times in a row, and you will be ` +
        `stopped at ${MAX_STREAK}. Read the error, and try something different.`,
    );
  }

  const left = maxTurns - turns;
  if (left === 1) {
    texts.push(`Your next reply is your last. Call ${SUBMIT} in it, and be honest about any gaps.`);
  } else if (left > 1 && left <= Math.min(8, Math.ceil(maxTurns / 5))) {
    texts.push(`You have ${left} replies left, including the one that calls ${SUBMIT}. Wrap up.`);
  }
  return texts;
}
