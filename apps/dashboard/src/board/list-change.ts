import { type Priority, priorityListSchema } from '@echelon/domain';
import { useMutation, type UseMutationResult } from '@tanstack/react-query';
import { useClient } from '../shell/session';
import { refreshBoard } from './queries';

export type ListChange = (list: Priority[]) => Priority[];

/**
 * A change is made to the list as the gateway has it then, not as it was drawn, so that it does not
 * undo what someone else has done since. This page's own changes go one at a time.
 */
export function useListChange(): UseMutationResult<Priority[], Error, ListChange> {
  const { board } = useClient();
  return useMutation({
    scope: { id: 'priorities' },
    mutationFn: async (change: ListChange) => {
      const { data, error } = priorityListSchema.safeParse({
        priorities: change(await board.priorities()),
      });
      if (data) return board.setPriorities(data.priorities);
      // The gateway would name the field by its place in the list, which a form does not show.
      const problems = error.issues.map(
        ({ path, message }) => `${String(path[2] ?? 'list')}: ${message}.`,
      );
      throw new Error(`Nothing was changed. Fix the ${problems.join(' Fix the ')}`);
    },
    onSettled: refreshBoard,
  });
}

export function moved(id: string, by: number): ListChange {
  return (list) => {
    const from = list.findIndex((each) => each.id === id);
    const priority = list[from];
    return priority ? list.toSpliced(from, 1).toSpliced(Math.max(0, from + by), 0, priority) : list;
  };
}

/** In its own place, or last if it has left the list meanwhile. */
export function rewritten(priority: Priority): ListChange {
  return (list) => {
    const at = list.findIndex(({ id }) => id === priority.id);
    return list.toSpliced(at < 0 ? list.length : at, 1, priority);
  };
}
