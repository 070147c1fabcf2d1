// Which worker should do a step that one of them has just taken from the queue.
import type { StepKind } from '../step/step';
import type { Task } from '../step/task';

/** The longest that a step is kept for a warmer worker. */
export const AFFINITY_MS = 250;

/** As many repositories as a process keeps idle caches of. */
const KEPT = { repositories: 8, stations: 64 };
const WITHOUT_FILES: StepKind[] = ['form', 'preview'];

/** What a process has worked on, latest first. A repository is named by its base commit. */
export interface Warmth {
  stations: string[];
  repositories: string[];
}

export const COLD: Warmth = { stations: [], repositories: [] };

/** An attested worker of the step's queue. */
export interface Candidate {
  id: string;
  warmth: Warmth;
  slots: number;
  /** The other steps of this queue that it holds. */
  busy: number;
}

type Work = Pick<Task, 'kind' | 'runId' | 'base' | 'station'>;

/** Who took a step, and why it was that worker. */
export interface Taker {
  id: string;
  reason: string;
}

export function warmOn(warmth: Warmth, work: Work): 'station' | 'repository' | null {
  const { stations, repositories } = warmthFrom(work);
  if (stations.some((key) => warmth.stations.includes(key))) return 'station';
  return repositories.some((key) => warmth.repositories.includes(key)) ? 'repository' : null;
}

/** Whether another worker could be warmer. If not, there is no need to look at the others. */
export function mayBeBettered(warmth: Warmth, work: Work): boolean {
  return warmOn(warmth, work) !== warmOn(warmthFrom(work), work);
}

/**
 * The worker to offer the step to, or null if the holder should keep it. A station is worth any free
 * slot. A repository is not worth piling work on one machine while another has less to do.
 */
export function warmerWorker(work: Work, holder: Candidate, others: Candidate[]): string | null {
  if (!mayBeBettered(holder.warmth, work)) return null;
  const idle = others.filter(({ busy, slots }) => busy < slots).sort((a, b) => a.busy - b.busy);
  const onStation = idle.find(({ warmth }) => warmOn(warmth, work) === 'station');
  if (onStation || warmOn(holder.warmth, work) !== null) return onStation?.id ?? null;
  const onRepository = idle.find(({ warmth }) => warmOn(warmth, work) === 'repository');
  return onRepository && onRepository.busy <= holder.busy ? onRepository.id : null;
}

export function reasonForTaking(warmth: Warmth, work: Work, hasPeers: boolean): string {
  const on = warmOn(warmth, work);
  if (on !== null) return `warm on its ${on}`;
  return hasPeers ? 'first with a free slot' : 'the only attested worker';
}

export function warmedBy(warmth: Warmth, work: Work): Warmth {
  const added = warmthFrom(work);
  const latest = (list: keyof Warmth): string[] =>
    [...new Set([...added[list], ...warmth[list]])].slice(0, KEPT[list]);
  return { stations: latest('stations'), repositories: latest('repositories') };
}

function warmthFrom({ kind, runId, base, station }: Work): Warmth {
  return {
    stations: station === undefined ? [] : [`${runId} ${station}`],
    repositories: WITHOUT_FILES.includes(kind) ? [] : [base],
  };
}
