import { runName } from '@echelon/domain';
import type { ReactNode } from 'react';
import { Link } from 'wouter';

/** To a run, or to one of its nodes, from outside that run. */
export function RunLink({ id, nodeId }: { id: string; nodeId?: string }): ReactNode {
  return (
    <Link href={`/runs/${id}${nodeId ? `/tree?node=${nodeId}` : ''}`}>{nodeId ?? runName(id)}</Link>
  );
}
