import * as z from 'zod';
import { invalid, type Refusal } from '../run/input';
import { clip } from '../text';
import { verbatim } from '../text-schemas';

export const MAX_PRIORITIES = 100;

export const prioritySchema = z.strictObject({
  id: z
    .string()
    .regex(/^\w[\w.-]{0,59}$/, 'Use up to 60 letters, digits, dashes, dots or underscores'),
  description: verbatim(2000),
  criteria: z
    .union([z.array(verbatim(1000)).max(20), verbatim(4000)])
    .optional()
    .describe('What must be true for it to be met.'),
});
export type Priority = z.infer<typeof prioritySchema>;

export const priorityListSchema = z.strictObject({
  priorities: z
    .array(prioritySchema)
    .max(MAX_PRIORITIES, `There are over ${MAX_PRIORITIES}. Drop some`)
    .superRefine((list, context) => {
      for (const [index, { id }] of list.entries()) {
        if (rankOf(id, list) === index) continue;
        const message = `"${id}" is used twice. Give each priority its own id`;
        context.addIssue({ code: 'custom', path: [index, 'id'], message });
      }
    })
    .describe('Highest first.'),
});
export type PriorityList = z.infer<typeof priorityListSchema>;

export const priorityChoiceSchema = z.strictObject({
  priority: z.string().nullable().describe('An id from the list of priorities, or null for none.'),
});
export type PriorityChoice = z.infer<typeof priorityChoiceSchema>;

/** From 0, the highest. Null for no priority, and for one that has left the list. */
export function rankOf(id: string | null, list: readonly { id: string }[]): number | null {
  const rank = list.findIndex((priority) => priority.id === id);
  return rank < 0 ? null : rank;
}

export function whyRanked(id: string | null, rank: number | null): string {
  if (rank !== null) return `It serves "${id}", which is number ${rank + 1} on the list.`;
  const cause = id === null ? 'It serves no priority' : `"${id}" has left the list`;
  return `${cause}, so it ranks below every run that serves one.`;
}

export function checkPriority(id: string | null, list: readonly Priority[]): Refusal | null {
  if (id === null || rankOf(id, list) !== null) return null;
  const fix =
    list.length > 0
      ? `Use one of ${list.map((priority) => priority.id).join(', ')}.`
      : 'The list is empty: add it with `echelon priorities add` or PUT /v1/priorities.';
  return invalid('priority', `There is no priority "${clip(id, 60)}". ${fix}`);
}
