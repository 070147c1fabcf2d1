import { isTerminal } from '../view/text';

/** Whether a person is there to answer a prompt. */
export function canAsk(asJson = false): boolean {
  return !asJson && process.stdin.isTTY && [process.stdout, process.stderr].every(isTerminal);
}
