// The board is all that the beat's rules read, and nothing else. Its hash therefore changes whenever
// a finding could, and not with time, spend, turns or claims.
import { Decision } from '../decide/decision';
import { walk } from '../decide/walk';
import { isSeams } from '../plan/seams';
import { isAbout } from '../run/attention';
import { isSettled } from '../run/node';
import type { Run } from '../run/state';
import { type RunStatus, runStatus } from '../run/status';
import { serviceOf } from '../step/step';
import { holdsOf } from './measures';
import { queueOf } from './order';
import { MAX_PRIORITIES, rankOf } from './priorities';

export interface Board {
  /** Ids, highest first. */
  priorities: string[];
  /** Attested slots, by queue. */
  slots: Record<string, number>;
  /** Those that have not ended, by rank and then by age. */
  runs: BoardRun[];
}

export interface BoardRun {
  id: string;
  repo: string;
  status: RunStatus;
  hasSteps: boolean;
  priority: string | null;
  rank: number | null;
  /** The `maxConcurrency` that a person gave. */
  given: number | null;
  lent: number | null;
  holds: { behind: string; nodeIds: string[] }[];
  /** The findings that have an open item. */
  raised: string[];
  settled: readonly string[];
  /** The queue of each open exec step, and of each other step that takes an executor's slot. */
  executing: string[];
  beside: string[];
  /** The nodes that only the run's limit or a hold keeps from executing, the next first. */
  ready: { nodeId: string; queue: string }[];
  /** Those that are not finished. */
  leaves: Leaf[];
}

export interface Leaf {
  id: string;
  owns: string[];
  isStarted: boolean;
}

export function boardOf(
  runs: readonly Run[],
  priorities: readonly { id: string }[],
  slots: Board['slots'],
): Board {
  const rank = (run: Run): number | null => rankOf(run.options.priority, priorities);
  const inOrder = (a: Run, b: Run): number =>
    (rank(a) ?? MAX_PRIORITIES) - (rank(b) ?? MAX_PRIORITIES) ||
    a.createdAt - b.createdAt ||
    a.id.localeCompare(b.id);
  return {
    priorities: priorities.map(({ id }) => id),
    slots: Object.fromEntries(Object.entries(slots).sort(([a], [b]) => a.localeCompare(b))),
    runs: runs
      .filter(({ end }) => !end)
      .sort(inOrder)
      .map((run) => boardRun(run, rank(run))),
  };
}

function boardRun(run: Run, rank: number | null): BoardRun {
  const { id, repo, options, measures } = run;
  const steps = [...run.steps.values()].filter(({ kind }) => serviceOf(kind) === 'executor');
  const executing = steps.filter(({ kind }) => kind === 'exec');
  const isOpen = new Set(executing.map(({ nodeId }) => nodeId));
  // The scheduler's own walk, on a copy that is thrown away.
  const wants =
    run.goal && !run.pause ? walk(new Decision(run, { now: run.at, spentNanos: 0 })) : [];

  return {
    ...{ id, repo, status: runStatus(run), hasSteps: run.steps.size > 0 },
    ...{ priority: options.priority, rank, given: options.maxConcurrency ?? null },
    lent: measures.lent,
    holds: [...holdsOf(run)].map(([behind, nodeIds]) => ({ behind, nodeIds })),
    raised: [...run.attention.values()].flatMap((item) =>
      isAbout(item, 'board') ? item.about.finding : [],
    ),
    settled: measures.settled,
    executing: executing.map(queueOf),
    beside: steps.filter(({ kind }) => kind !== 'exec').map(queueOf),
    ready: wants
      .filter(({ kind, nodeId }) => kind === 'exec' && !isOpen.has(nodeId))
      .map((want) => ({ nodeId: want.nodeId, queue: queueOf(want) })),
    leaves: [...run.nodes.values()]
      .filter((node) => node.kind === 'leaf' && !isSeams(node.id) && !isSettled(node))
      .map(({ id, owns, isStarted }) => ({ id, owns, isStarted })),
  };
}

/** The ready nodes that no hold keeps back. */
export function unheldOf({ ready, holds }: BoardRun): BoardRun['ready'] {
  const held = new Set(holds.flatMap(({ nodeIds }) => nodeIds));
  return ready.filter(({ nodeId }) => !held.has(nodeId));
}
