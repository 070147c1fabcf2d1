import { type FleetView, PLAIN, queueName, unique } from '@echelon/domain';
import { oneLine, type Paint } from './text';

export function fleetReport({ workers, queues, limitedModels }: FleetView, paint: Paint): string {
  const table = (head: string[], rows: string[][]): string[] => {
    const cells = [head, ...rows].map((row) => row.map(oneLine));
    const widths = head.map((_, at) => Math.max(...cells.map((row) => row[at]?.length ?? 0)));
    const [first = '', ...rest] = cells.map((row) =>
      row
        .map((cell, at) => cell.padEnd(widths[at] ?? 0))
        .join('  ')
        .trimEnd(),
    );
    return [paint('dim', first), ...rest];
  };
  const warn = (text: string): string => paint('yellow', oneLine(text));

  const workerRows = workers.map(({ id, queues: own, toolchains }) => [
    id,
    own.flatMap(({ attested, tier }) => (attested ? (tier ?? PLAIN) : [])).join(',') || 'nothing',
    String(own.reduce((sum, { busy }) => sum + busy, 0)),
    toolchains.join(' '),
  ]);
  const queueRows = queues.map(({ service, tier, state, busy, slots }) => [
    queueName(service, tier),
    state,
    `${busy}/${slots}`,
  ]);
  // The workers of one machine share their problems, which are also the reasons of unfit queues.
  const problems = unique(workers.flatMap((worker) => worker.problems)).map((problem) => {
    const ids = workers.filter((worker) => worker.problems.includes(problem)).map(({ id }) => id);
    return `${ids.join(', ')}: ${problem}`;
  });
  const unexplained = queues.flatMap(({ service, state, reason }) =>
    reason !== null && (state === 'absent' || service === 'gateway') ? reason : [],
  );
  const limits = limitedModels.map(({ model, permits, inFlight, blockedUntil }) => {
    const until =
      blockedUntil && `no calls until ${new Date(blockedUntil).toLocaleTimeString()}, then `;
    return `${model} is rate limited: ${until ?? ''}${permits} at once (${inFlight} in flight).`;
  });

  return [
    workers.length > 0
      ? table(['WORKER', 'ATTESTED FOR', 'BUSY', 'TOOLCHAINS'], workerRows)
      : ['No worker is running.'],
    table(['QUEUE', 'STATE', 'BUSY'], queueRows),
    [...problems, ...unexplained, ...limits].map(warn),
  ]
    .filter(({ length }) => length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}
