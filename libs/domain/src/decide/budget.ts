// The ledger holds each model call to the limit. These rules warn, pause and resume.
import { formatUsd, type Nanos, toNanos, toUsd } from '../money';
import {
  type BudgetChange,
  type Command,
  invalid,
  type Refusal,
  type RunCeilings,
} from '../run/input';
import { type Budget, isLimit, type Limit, LIMITS, ROOT, type Run } from '../run/state';
import { clocksAt, isActive } from '../run/status';
import type { Setback } from '../step/step';
import type { Decision } from './decision';

export const DEFAULT_USD = 20;
export const WARNING_SHARE = 0.8;
const MS_PER_MINUTE = 60_000;
const MS_PER_DAY = 86_400_000;

/** The budget of a new run. Its defaults bend to the operator's ceilings; a request does not. */
export function openingBudget(asked: BudgetChange, ceilings: RunCeilings): Budget | Refusal {
  const defaults = {
    usd: Math.min(DEFAULT_USD, ceilings.runUsd ?? Infinity),
    minutes: ceilings.runMinutes,
  };
  return changedBudget(defaults, asked, ceilings);
}

export function enforceBudget(decision: Decision): void {
  for (const limit of LIMITS) {
    const allowed = allowance(decision.run, limit);
    const used = limit === 'usd' ? decision.spentNanos : activeMs(decision);
    if (used >= allowed * WARNING_SHARE) warn(decision, limit);
    if (used >= allowed) stop(decision, limit);
  }
  // The ledger stops a run at the day's ceiling, and only if it has another model call to make.
  const { day } = decision;
  if (day && day.spentNanos >= day.limitNanos * WARNING_SHARE) warn(decision, 'day');
}

/** Once it is, no decision needs the day's spend until midnight UTC. */
export function isWarnedOfDay({ warned }: Run, now: number): boolean {
  const midnight = now - (now % MS_PER_DAY);
  return (warned.dayAt ?? -Infinity) >= midnight;
}

/** When time alone will next call for a decision, if ever. */
export function wakeAt(run: Run): number | null {
  if (run.budget.minutes === null || !isActive(run)) return null;
  const thresholdMs = allowance(run, 'minutes') * (run.warned.minutes ? 1 : WARNING_SHARE);
  return Math.ceil(run.at + thresholdMs - run.activeMs);
}

export function limitNanos({ usd }: Budget): Nanos | null {
  return usd === null ? null : toNanos(usd);
}

type OverBudget = Setback & { type: 'over-budget' };

export function takeOverBudget(decision: Decision, setback: OverBudget): void {
  // A limit raised since the worker was refused has already answered it.
  if (setback.cause === 'usd' && allowance(decision.run, 'usd') > setback.limitNanos) return;
  stop(decision, setback.cause, setback);
}

export function changeBudget(
  decision: Decision,
  { change, ceilings, committedNanos }: Command & { type: 'budget' },
): Refusal | undefined {
  const before = decision.run.budget;
  const budget = changedBudget(before, change, ceilings);
  if ('refused' in budget) return budget;
  if ((limitNanos(budget) ?? Infinity) < committedNanos) {
    return invalid(
      'budgetUsd',
      `${formatUsd(toUsd(committedNanos))} is already spent or reserved. ` +
        'Give a higher total, or cancel the run.',
    );
  }

  decision.emit({ type: 'budget.changed', budget });
  const cause = decision.run.pause?.cause;
  if (isLimit(cause) && (budget[cause] ?? Infinity) > (before[cause] ?? Infinity)) resume(decision);
  return undefined;
}

export function resume(decision: Decision): void {
  decision.closeAttention((item) => item.kind === 'budget');
  decision.emit({ type: 'run.resumed' });
}

function changedBudget(before: Budget, change: BudgetChange, max: RunCeilings): Budget | Refusal {
  const fields = [
    ['budgetUsd', max.runUsd],
    ['budgetMinutes', max.runMinutes],
  ] as const;
  for (const [field, ceiling] of fields) {
    const asked = change[field];
    if (asked !== undefined && (asked ?? Infinity) > (ceiling ?? Infinity)) {
      const message = `The operator's ceiling for a run is ${ceiling}. Ask for that or less.`;
      return invalid(field, message);
    }
  }
  const { budgetUsd: usd = before.usd, budgetMinutes: minutes = before.minutes } = change;
  return { usd, minutes };
}

function warn(decision: Decision, limit: Limit | 'day'): void {
  if (isWarned(decision, limit)) return;
  const message = limit === 'day' ? dayUsage(decision) : usage(decision, limit);
  decision.emit({ type: 'budget.warned', limit, message: `${message}.` });
}

function isWarned({ run, now }: Decision, limit: Limit | 'day'): boolean {
  return limit === 'day' ? isWarnedOfDay(run, now) : run.warned[limit];
}

function stop(decision: Decision, limit: Limit | 'day', refused?: OverBudget): void {
  if (decision.run.pause) return;
  const message = whyStopped(decision, limit, refused);
  warn(decision, limit);
  decision.emit({ type: 'budget.exceeded', limit, message });
  // Model calls in flight have their money reserved, but not their time.
  if (limit === 'minutes') decision.abortSteps();
  decision.emit({ type: 'run.paused', cause: limit, message });
  decision.raise({ kind: 'budget', nodeId: ROOT, message });
}

function whyStopped(decision: Decision, limit: Limit | 'day', refused?: OverBudget): string {
  const { limitNanos: ceilingNanos = 0, worstNanos } = refused ?? {};
  const fix = 'All work is kept. Raise the budget to go on.';
  switch (limit) {
    case 'usd': {
      const cost = worstNanos ? `: it can cost up to ${formatUsd(toUsd(worstNanos))}` : '';
      return `${usage(decision, limit)}, and the next model call may not fit${cost}. ${fix}`;
    }
    case 'minutes':
      return (
        `${usage(decision, limit)}. Model calls in flight were stopped, and cost what they had ` +
        `reserved. ${fix}`
      );
    case 'day':
      return (
        `The next model call does not fit under the operator's ceiling of ` +
        `${formatUsd(toUsd(ceilingNanos))} a day. All work is kept. Resume the run after ` +
        'midnight UTC, or once the ceiling has been raised.'
      );
  }
}

function usage(decision: Decision, limit: Limit): string {
  const allowed = decision.run.budget[limit] ?? Infinity;
  return limit === 'usd'
    ? `The run has spent ${formatUsd(toUsd(decision.spentNanos))} of its ${formatUsd(allowed)}`
    : `The run has used ${+(activeMs(decision) / MS_PER_MINUTE).toFixed(2)} of its ${allowed} minutes`;
}

function dayUsage({ day }: Decision): string {
  return day
    ? `Today all runs together have spent ${formatUsd(toUsd(day.spentNanos))} of the operator's ` +
        `ceiling of ${formatUsd(toUsd(day.limitNanos))} a day`
    : "Today's spend is near the operator's ceiling";
}

/** In nano-dollars or milliseconds. */
function allowance({ budget }: Run, limit: Limit): number {
  return limit === 'usd'
    ? (limitNanos(budget) ?? Infinity)
    : (budget.minutes ?? Infinity) * MS_PER_MINUTE;
}

function activeMs(decision: Decision): number {
  return clocksAt(decision.run, decision.now).activeMs;
}
