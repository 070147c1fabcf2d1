import { messageOf } from '@echelon/domain';

/** How long any server is given to answer. */
export const ANSWER_MS = 10_000;

/** With a `warning` runs still work. A check is `skipped` when one that it needs has not passed. */
export type Status = 'ok' | 'warning' | 'failed' | 'skipped';

export interface Finding {
  check: string;
  status: Status;
  /** What was found and, for a fault, its fix. */
  message: string;
}

const as =
  (status: Status) =>
  (check: string, message: string): Finding => ({ check, status, message });

export const ok = as('ok');
export const warning = as('warning');
export const failed = as('failed');
export const skipped = as('skipped');

/** Failed if `work` throws. Otherwise it says what it has found. */
export async function attempt(check: string, work: () => Promise<string>): Promise<Finding> {
  try {
    return ok(check, await work());
  } catch (error) {
    return failed(check, messageOf(error));
  }
}
