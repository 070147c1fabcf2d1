import { clip, formatUsd, type RunSummary, shortId } from '@echelon/domain';
import { STATUS_STYLES } from './report';
import { oneLine, type Paint } from './text';

const MAX_TITLE_LENGTH = 60;

export function runTable(runs: RunSummary[], paint: Paint): string {
  const idWidth = Math.max(...runs.map(({ id }) => shortId(id).length));
  const row = (id: string, status: string, cost: string, started: string, title: string): string =>
    [id.padEnd(idWidth), status, cost.padStart(8), started.padEnd(16), title].join('  ');

  return [
    paint('dim', row('ID', 'STATUS'.padEnd(9), 'COST', 'STARTED', 'TITLE')),
    ...runs.map(({ id, status, spentUsd, createdAt, title }) =>
      row(
        shortId(id),
        paint(STATUS_STYLES[status], status.padEnd(9)),
        formatUsd(spentUsd),
        localTime(new Date(createdAt)),
        clip(oneLine(title), MAX_TITLE_LENGTH),
      ),
    ),
  ].join('\n');
}

export function localTime(date: Date): string {
  const shifted = new Date(date.getTime() - date.getTimezoneOffset() * 60_000);
  return shifted.toISOString().slice(0, 16).replace('T', ' ');
}
