import { shortId, unique, type WebhooksView } from '@echelon/domain';
import type { Hint } from './hint';
import { table } from './table';
import { oneLine, type Paint } from './text';

export function webhooksReport(
  { endpoints, undelivered }: WebhooksView,
  hint: Hint,
  paint: Paint,
): string {
  if (endpoints.length === 0) {
    return 'The gateway has no webhooks. Add one under "webhooks" in its config file.';
  }
  const totals = table(
    ['NAME', 'FORMAT', 'DELIVERED', 'PENDING', 'FAILED'],
    endpoints.map((each) => [each.name, each.format, each.delivered, each.pending, each.failed]),
    paint,
  );
  if (undelivered.length === 0) return totals.join('\n');

  const rows = undelivered.map(({ endpoint, type, runId, attempts, nextAttemptAt }) => [
    ...[endpoint, type, shortId(runId), attempts],
    nextAttemptAt === null ? 'given up' : new Date(nextAttemptAt).toLocaleString(),
  ]);
  const errors = unique(
    undelivered.flatMap(({ endpoint, error }) => (error === null ? [] : `${endpoint}: ${error}`)),
  );
  const names = unique(undelivered.map(({ endpoint }) => endpoint));
  return [
    totals,
    table(['NOT TAKEN BY', 'EVENT', 'RUN', 'ATTEMPTS', 'NEXT ATTEMPT'], rows, paint),
    [
      ...errors.map((error) => paint('yellow', oneLine(error))),
      ...names.map((name) => `To send them now: ${hint('webhooks', 'retry', name)}`),
    ],
  ]
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}
