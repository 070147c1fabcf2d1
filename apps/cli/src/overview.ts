import type { Client } from '@echelon/client';
import { needsAnswer, type RunSummary } from '@echelon/domain';

export const UNFINISHED: RunSummary['status'][] = ['running', 'waiting', 'paused'];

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
