import { nearestAttention } from '@echelon/domain';
import type { ReactNode } from 'react';
import { flushSync } from 'react-dom';
import { useRun } from '../run/live-run';
import { usePlace } from '../run/place';
import { isRunWide } from './needs';

/** Goes to the nearest item on or below a node, and puts the keyboard there. */
export function useGoToAttention(): (nodeId: string) => void {
  const { run } = useRun();
  const place = usePlace();
  return (nodeId) => {
    const item = nearestAttention(run, nodeId);
    if (!item) return;
    const tab = item.kind === 'approval' ? 'diff' : 'gates';
    const view = item.kind === 'poll' ? 'result' : place.view;
    flushSync(() => place.go(isRunWide(item) ? { node: null, view } : { node: item.nodeId, tab }));
    document.getElementById(item.id)?.focus();
  };
}

export function Badge({ nodeId }: { nodeId: string }): ReactNode {
  const count = useRun().attentionCounts.get(nodeId);
  return count && <Pulse nodeId={nodeId} count={count} />;
}

function Pulse({ nodeId, count }: { nodeId: string; count: number }): ReactNode {
  const goToAttention = useGoToAttention();
  const label = `${count} waiting for you. Go to the nearest`;
  return (
    <button
      className="badge"
      aria-label={label}
      title={label}
      onClick={(event) => {
        event.stopPropagation();
        goToAttention(nodeId);
      }}
    >
      {count}
    </button>
  );
}
