// Parsers for the values of flags. A run's own limits are left to its schema.
import type { BudgetChange, Limit } from '@echelon/domain';
import { InvalidArgumentError } from 'commander';

export function wholeNumber(min = 0, max = Infinity): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && +text >= min && +text <= max) return +text;
    const range = max < Infinity ? ` from ${min} to ${max}` : min > 0 ? `, ${min} or more` : '';
    throw new InvalidArgumentError(`Give a whole number${range}.`);
  };
}

/** Commander would turn a null into an empty string, so no limit stays a word. */
export type LimitFlag = number | 'none';

export const LIMIT_HELP = 'Give a number above zero, or "none" for no limit.';

export function isLimitFlag(text: string): boolean {
  return text === 'none' || (/^\d*\.?\d+$/.test(text) && +text > 0);
}

export function limit(text: string): LimitFlag {
  if (!isLimitFlag(text)) throw new InvalidArgumentError(LIMIT_HELP);
  return text === 'none' ? text : +text;
}

export function amount(text: string): number {
  if (text === 'none' || !isLimitFlag(text))
    throw new InvalidArgumentError('Give a number above zero.');
  return +text;
}

export function changeOf(which: Limit, text: string): BudgetChange {
  return { [which === 'usd' ? 'budgetUsd' : 'budgetMinutes']: limitOf(limit(text)) };
}

export function limitOf(flag: LimitFlag | undefined): number | null | undefined {
  return flag === 'none' ? null : flag;
}

export function commaList(text: string): string[] {
  return text.split(',').map((item) => item.trim());
}

export function filled(text: string): string {
  if (text.trim() === '') throw new InvalidArgumentError('It is empty. Give a value.');
  return text;
}
