import { counted, headOf, nodeOf } from '@echelon/domain';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { FileDiff } from 'lucide-react';
import type { ReactNode } from 'react';
import { useRun } from '../run/live-run';
import { useClient } from '../shell/session';
import { LineCounts } from '../ui/parts';
import { Empty, Loaded, Loading, Notice } from '../ui/states';
import { useCalm } from './calm';

/** What a node has changed so far, or in a version that has ended. The root's is the whole run's. */
export function NodeDiff({ nodeId, ended }: { nodeId: string; ended?: number }): ReactNode {
  const { run } = useRun();
  const client = useClient();
  const head = useCalm(ended ? '' : headOf(run, nodeOf(run, nodeId)).changes.join());
  const query = useQuery({
    queryKey: [run.id, 'diff', nodeId, ended, head],
    queryFn: () => client.diff(run.id, nodeId, ended),
    placeholderData: keepPreviousData,
    gcTime: 10_000,
  });
  // Not `lazy`, which would fetch it only after the diff, and then hold it back for 300 ms.
  const { data: Patch } = useQuery({
    queryKey: ['patch view'],
    queryFn: async () => (await import('./patch')).Patch,
    staleTime: Infinity,
    throwOnError: true,
  });
  if (!Patch) return <Loading />;
  return (
    <Loaded query={query}>
      {({ patch, stat, truncated }) =>
        stat.fileCount === 0 ? (
          <Empty icon={FileDiff} title="No file has changed">
            {!run.end && !ended && <p>Changes appear here as the work is done.</p>}
          </Empty>
        ) : (
          <div className="stack">
            <p className="muted">
              {counted(stat.fileCount, 'file')} changed <LineCounts {...stat} />
            </p>
            {truncated && (
              <Notice tone="warning">
                This diff is too long to show whole. Read the rest with git.
              </Notice>
            )}
            <Patch patch={patch} />
          </div>
        )
      }
    </Loaded>
  );
}
