// What the board has done to one run, and how its events change that.
import { isAbout } from '../run/attention';
import type { RunEvent } from '../run/events';
import { shortId } from '../run/short-id';
import type { Run } from '../run/state';
import { unique } from '../text';

export const DEFAULT_CONCURRENCY = 4;

export interface Measures {
  /** Its priority's place on the list, from 0, as of its last decision. */
  rank: number | null;
  /** The exec steps that it may have at once, while slots are lent to it. */
  lent: number | null;
  holds: readonly Hold[];
  /** Findings that are not brought up again: a person was asked once, or has overruled them. */
  settled: readonly string[];
}

/** A leaf that does not start while another run has work to do on its paths. */
export interface Hold {
  nodeId: string;
  behind: string;
}

export const NO_MEASURES: Measures = { rank: null, lent: null, holds: [], settled: [] };

export type BoardEventBody =
  | { type: 'run.prioritised'; priority: string | null }
  | { type: 'run.ranked'; rank: number | null; reason: string }
  | { type: 'slots.lent'; concurrency: number; reason: string }
  | { type: 'slots.returned'; reason: string }
  /** A person has raised the limit that they gave. */
  | { type: 'concurrency.raised'; concurrency: number }
  | { type: 'leaves.held' | 'leaves.released'; behind: string; nodeIds: string[]; reason: string }
  | { type: 'finding.settled'; finding: string; answer: string };

export function updateToMeasures({ measures, options }: Run, event: RunEvent): Partial<Run> {
  const changed = (fields: Partial<Measures>): Partial<Run> => ({
    measures: { ...measures, ...fields },
  });
  const settle = (finding: string): Partial<Run> =>
    changed({ settled: unique([...measures.settled, finding]) });
  switch (event.type) {
    case 'run.prioritised':
      return { options: { ...options, priority: event.priority } };
    case 'run.ranked':
      return changed({ rank: event.rank });
    case 'concurrency.raised':
      return { options: { ...options, maxConcurrency: event.concurrency } };
    case 'slots.lent':
      return changed({ lent: event.concurrency });
    case 'slots.returned':
      return changed({ lent: null });
    case 'leaves.held': {
      const added = event.nodeIds.map((nodeId) => ({ nodeId, behind: event.behind }));
      return changed({ holds: [...measures.holds, ...added] });
    }
    case 'leaves.released': {
      const freed = new Set(event.nodeIds);
      const stays = ({ nodeId, behind }: Hold): boolean =>
        behind !== event.behind || !freed.has(nodeId);
      return changed({ holds: measures.holds.filter(stays) });
    }
    case 'attention.raised':
      return isAbout(event.attention, 'board') ? settle(event.attention.about.finding) : {};
    case 'finding.settled':
      return settle(event.finding);
    case 'run.succeeded':
    case 'run.failed':
    case 'run.cancelled':
      return changed({ lent: null, holds: [] });
    default:
      return {};
  }
}

/** The most exec steps at once. A limit that a person gave is never passed. */
export function concurrencyOf({ options, measures }: Run): number {
  return options.maxConcurrency ?? measures.lent ?? DEFAULT_CONCURRENCY;
}

/** The held leaves, by the run that they wait for. */
export function holdsOf({ measures }: Run): Map<string, string[]> {
  const held = [...Map.groupBy(measures.holds, ({ behind }) => behind)];
  return new Map(held.map(([behind, holds]) => [behind, holds.map(({ nodeId }) => nodeId)]));
}

/** All that it could do now is held. */
export function isHeldUp({ steps, measures }: Run): boolean {
  return steps.size === 0 && measures.holds.length > 0;
}

/** It has something of the board's that should not outlast its reason until the next beat. */
export function isWatched({ measures, attention }: Run): boolean {
  return (
    measures.holds.length > 0 || [...attention.values()].some((item) => isAbout(item, 'board'))
  );
}

export function heldBehind(holds: readonly Hold[]): string | null {
  const names = new Set(holds.map(({ behind }) => runName(behind)));
  return names.size > 0 ? `held behind ${[...names].join(' and ')}` : null;
}

export function runName(runId: string): string {
  return `run ${shortId(runId)}`;
}
