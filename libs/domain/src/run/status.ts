import { isHeldUp } from '../board/measures';
import { isAbout } from './attention';
import type { Run } from './state';

export const RUN_STATUSES = [
  'running',
  'waiting',
  'paused',
  'succeeded',
  'failed',
  'cancelled',
] as const;
export type RunStatus = (typeof RUN_STATUSES)[number];

export const UNFINISHED: RunStatus[] = ['running', 'waiting', 'paused'];

export function runStatus(run: Run): RunStatus {
  if (run.end) return run.end.status;
  if (run.pause) return 'paused';
  if (run.steps.size > 0) return 'running';
  // No work waits for an answer to the board.
  return [...run.attention.values()].every((item) => isAbout(item, 'board'))
    ? 'running'
    : 'waiting';
}

/** Whether time counts against its budget. */
export function isActive(run: Run): boolean {
  return runStatus(run) === 'running' && !isHeldUp(run);
}

/** The run's two clocks, read at `now`. */
export function clocksAt(run: Run, now: number): Pick<Run, 'activeMs' | 'waitedMs'> {
  const sinceMs = run.end ? 0 : Math.max(0, now - run.at);
  return isActive(run)
    ? { activeMs: run.activeMs + sinceMs, waitedMs: run.waitedMs }
    : { activeMs: run.activeMs, waitedMs: run.waitedMs + sinceMs };
}
