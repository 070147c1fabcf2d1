import { type FleetView, PLAIN, queueName, unique } from '@echelon/domain';
import { table } from './table';
import { oneLine, type Paint } from './text';

export function fleetReport({ workers, queues, limitedModels }: FleetView, paint: Paint): string {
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
      ? table(['WORKER', 'ATTESTED FOR', 'BUSY', 'TOOLCHAINS'], workerRows, paint)
      : ['No worker is running.'],
    table(['QUEUE', 'STATE', 'BUSY'], queueRows, paint),
    [...problems, ...unexplained, ...limits].map(warn),
  ]
    .filter(({ length }) => length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}
