import type { Priority } from '@echelon/domain';
import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { queries } from '../shell/queries';
import { useClient } from '../shell/session';

export const REFRESH_MS = 3000;

export const refreshBoard = (): Promise<void> => queries.invalidateQueries({ queryKey: ['board'] });

export function usePriorities(refetchInterval?: number): UseQueryResult<Priority[]> {
  const client = useClient();
  return useQuery({
    queryKey: ['board', 'priorities'],
    queryFn: () => client.board.priorities(),
    refetchInterval,
  });
}
