import { counted } from '@echelon/domain';
import type { Finding, Status } from '../doctor/finding';
import { block, type Page } from './page';
import { type Style } from './text';

const STYLES: Record<Status, Style> = {
  ok: 'green',
  warning: 'yellow',
  failed: 'red',
  skipped: 'dim',
};
const STATUS_COLUMNS = 9;

/** A fault gets lines of its own, unwrapped, so that its commands can be copied. */
export function findingsText(page: Page, findings: Finding[]): string {
  const width = Math.max(...findings.map(({ check }) => check.length)) + 2;
  const indent = ' '.repeat(STATUS_COLUMNS);
  const lines = findings.map(({ check, status, message }) => {
    const head = page.paint(STYLES[status], status.padEnd(STATUS_COLUMNS));
    const whole = { ...page, columns: Infinity };
    return ['ok', 'skipped'].includes(status)
      ? head + block(whole, message, check.padEnd(width))
      : `${head}${page.paint('bold', check)}\n${block(whole, message, indent)}`;
  });
  return lines.join('\n');
}

export function summaryOf(findings: Finding[]): string {
  const [failures, warnings] = (['failed', 'warning'] as const).map(
    (status) => findings.filter((finding) => finding.status === status).length,
  );
  if (failures) return `${counted(failures, 'check')} failed.`;
  return warnings
    ? `No check failed, with ${counted(warnings, 'warning')}.`
    : 'Every check passed.';
}
