import type { Act, Assessment, BoardFinding } from './acts';
import type { Board, BoardRun } from './board';
import { collisions, releases } from './collisions';
import { lending } from './lending';
import { unranked } from './unranked';

/** All that a beat finds and does. */
export function assess(board: Board): { findings: BoardFinding[]; acts: Act[] } {
  const colliding = collisions(board);
  const staggering = [...releases(board), ...colliding.acts];
  // No slots are lent for leaves that this very beat holds.
  const lent = lending({ ...board, runs: board.runs.map((run) => staggered(run, staggering)) });
  const findings = [...lent.findings, ...unranked(board).findings, ...colliding.findings];
  return {
    findings: findings.map(({ runId, kind, message }) => ({ runId, kind, message })),
    acts: [...staggering, ...lent.acts, ...board.runs.flatMap((run) => escalations(run, findings))],
  };
}

/** The acts that do not wait for a beat. */
export function endings(board: Board): Act[] {
  return assess(board).acts.filter(({ act }) => act === 'release' || act === 'close');
}

function staggered(run: BoardRun, acts: Act[]): BoardRun {
  let { holds } = run;
  for (const act of acts.filter(({ runId }) => runId === run.id)) {
    if (act.act === 'hold') holds = [...holds, act];
    if (act.act !== 'release') continue;
    const freed = new Set(act.nodeIds);
    holds = holds.map(({ behind, nodeIds }) => ({
      behind,
      nodeIds: nodeIds.filter((id) => behind !== act.behind || !freed.has(id)),
    }));
  }
  return { ...run, holds };
}

function escalations(run: BoardRun, findings: Assessment['findings']): Act[] {
  const { id: runId, raised, settled, status } = run;
  const asks = findings.flatMap(({ ask, message, ...of }) =>
    ask && of.runId === runId ? { ...ask, reason: message } : [],
  );
  const gone = raised.filter((finding) => asks.every((ask) => ask.finding !== finding));
  // A run that is paused or waiting uses nothing, and its person has heard from it already.
  const fresh = asks.filter(({ finding }) => status === 'running' && !settled.includes(finding));
  return [
    ...gone.map((finding): Act => ({
      runId,
      act: 'close',
      finding,
      reason: 'It no longer holds.',
    })),
    ...fresh.map((ask): Act => ({ runId, act: 'escalate', ...ask })),
  ];
}
