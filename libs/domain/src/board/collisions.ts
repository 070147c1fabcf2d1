// Two runs that change the same files of one repository. The later one, by rank and then by age,
// waits with the leaves that have not started.
//
// A hold stands only while the run ahead has an open step. So a held run always waits for work that
// is under way, and no ring of holds can close, whatever was re-ranked in between.
import { EVERYTHING, ownersOverlapping } from '../plan/ownership';
import { listSome, unique } from '../text';
import { type Act, type Assessment, FINDING, OPTION } from './acts';
import type { Board, BoardRun, Leaf } from './board';
import { runName } from './measures';

const PATHS_NAMED = 3;
/** Or n runs on one file would make n² holds and questions. */
const RUNS_AHEAD_OF_A_LEAF = 3;

/** The runs of this run's repository that have work left on a path. */
type Sharers = (run: BoardRun, path: string) => BoardRun[];

export function collisions({ runs }: Board): Assessment {
  const sharers = sharersAmong(runs);
  const found = runs.flatMap((run, place) =>
    [...collidingLeaves(run, runs.slice(0, place), sharers)].map(([ahead, leaves]) =>
      collision(run, ahead, leaves),
    ),
  );
  return {
    findings: found.flatMap(({ findings }) => findings),
    acts: found.flatMap(({ acts }) => acts),
  };
}

/** The holds whose reason has gone. */
export function releases({ runs }: Board): Act[] {
  const sharers = sharersAmong(runs);
  return runs.flatMap((run, place) =>
    run.holds.flatMap(({ behind, nodeIds }): Act[] => {
      const release = (ids: string[], why: string): Act[] => {
        const reason = `The hold is over: ${runName(behind)} ${why}.`;
        return ids.length > 0
          ? [{ runId: run.id, act: 'release', behind, nodeIds: ids, reason }]
          : [];
      };
      const ahead = runs.find(({ id }) => id === behind);
      if (!ahead) return release(nodeIds, 'has ended');
      const why = idleness(ahead) ?? (runs.indexOf(ahead) > place ? 'now ranks lower' : null);
      if (why) return release(nodeIds, why);

      const leaves = collidingLeaves(run, [ahead], sharers).get(ahead);
      const colliding = new Set(leaves?.map(({ id }) => id));
      return release(
        nodeIds.filter((id) => !colliding.has(id)),
        'has no work left on these files',
      );
    }),
  );
}

function collision(run: BoardRun, ahead: BoardRun, leaves: Leaf[]): Assessment {
  const held = new Set(run.holds.find(({ behind }) => behind === ahead.id)?.nodeIds);
  const mayHold =
    run.status === 'running' && !idleness(ahead) && !run.settled.includes(FINDING.hold(ahead.id));
  const toHold = leaves.filter(({ id, isStarted }) => mayHold && !isStarted && !held.has(id));
  const both = (some: Leaf[]): string =>
    `This run and ${runName(ahead.id)} both change ${pathsOf(some)}.`;
  const hold: Act = {
    ...{ runId: run.id, act: 'hold', behind: ahead.id, nodeIds: toHold.map(({ id }) => id) },
    reason: `${both(toHold)} That one ${ahead.rank === run.rank ? 'is older' : 'ranks higher'}.`,
  };

  const choices = {
    options: [OPTION.carryOn, OPTION.pause],
    recommended: OPTION.carryOn,
    reason: 'Each run delivers a branch of its own, so a conflict can be settled when you merge.',
  };
  const started = leaves.filter(({ isStarted }) => isStarted);
  const isUnderWay = started.length > 0;
  const work = started.length < leaves.length ? `The work on ${pathsOf(started)}` : 'That work';
  const finding = {
    ...{ runId: run.id, kind: 'collision' as const },
    message: both(leaves) + (isUnderWay ? ` ${work} has started, so it cannot be held.` : ''),
    ...(isUnderWay && { ask: { finding: FINDING.collision(ahead.id), choices } }),
  };
  return { findings: [finding], acts: toHold.length > 0 ? [hold] : [] };
}

/** Why nothing should wait for this run, if there is a reason. */
function idleness({ status, hasSteps }: BoardRun): string | null {
  if (status === 'paused') return 'is paused';
  if (status === 'waiting') return 'waits for a person';
  return hasSteps ? null : 'is held itself';
}

/**
 * For each of the runs ahead, the leaves of `run` that share paths with it, each with those paths
 * only. A leaf counts against the first few, and those at work come first, since they can hold it.
 */
function collidingLeaves(
  run: BoardRun,
  runsAhead: BoardRun[],
  sharers: Sharers,
): Map<BoardRun, Leaf[]> {
  const inTurn = runsAhead.toSorted((a, b) => Number(!!idleness(a)) - Number(!!idleness(b)));
  const found = new Map(inTurn.map((ahead): [BoardRun, Leaf[]] => [ahead, []]));
  for (const leaf of run.leaves) {
    const sharing = leaf.owns.map((path) => sharers(run, path));
    const others = new Set(sharing.flat());
    for (const ahead of inTurn.filter((each) => others.has(each)).slice(0, RUNS_AHEAD_OF_A_LEAF)) {
      const owns = leaf.owns.filter((_, at) => sharing[at]?.includes(ahead));
      found.get(ahead)?.push({ ...leaf, owns });
    }
  }
  return new Map([...found].filter(([, leaves]) => leaves.length > 0));
}

function sharersAmong(runs: BoardRun[]): Sharers {
  const byRepository = new Map(
    [...Map.groupBy(runs, addressOf)].map(([address, own]) => [
      address,
      ownersOverlapping(own, ({ leaves }) => leaves.flatMap(({ owns }) => owns)),
    ]),
  );
  return (run, path) => byRepository.get(addressOf(run))?.(path) ?? [];
}

function pathsOf(leaves: Leaf[]): string {
  const paths = unique(leaves.flatMap(({ owns }) => owns));
  return paths.includes(EVERYTHING)
    ? 'files anywhere in the repository'
    : listSome(paths, PATHS_NAMED);
}

function addressOf({ repo }: BoardRun): string {
  return repo.includes(':') ? repo.replace(/(\.git)?\/*$/, '') : repo;
}
