import type { PreviewLink } from '@echelon/domain';
import { keepPreviousData, useQuery, type UseQueryResult } from '@tanstack/react-query';
import { useRun } from '../run/live-run';
import { useClient } from '../shell/session';

/** Well inside the life of a link. */
const REFRESH_MS = 4 * 3_600_000;

export function usePreviewLinks(): UseQueryResult<PreviewLink[]> {
  const { run } = useRun();
  const client = useClient();
  const built = [...run.nodes.values()].flatMap(({ showcase, passed }) =>
    showcase ? `${showcase.stepId} ${'preview' in passed}` : [],
  );
  return useQuery({
    queryKey: [run.id, 'previews', built],
    queryFn: () => client.previews(run.id),
    placeholderData: keepPreviousData,
    refetchInterval: REFRESH_MS,
  });
}
