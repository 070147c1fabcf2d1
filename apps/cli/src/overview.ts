import type { Client } from '@echelon/client';
import { needsAnswer, type RunSummary, UNFINISHED } from '@echelon/domain';

/** Every run that has not ended, each in one list, newest first. */
export type Overview = Record<'needsPerson' | 'running', RunSummary[]>;

export async function overviewOf(client: Client): Promise<Overview> {
  const overview: Overview = { needsPerson: [], running: [] };
  for await (const run of client.allRuns(UNFINISHED)) {
    const isNeeded = run.status !== 'running' || run.attention.some(needsAnswer);
    overview[isNeeded ? 'needsPerson' : 'running'].push(run);
  }
  return overview;
}
