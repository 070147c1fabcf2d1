import * as z from 'zod';
import { clip } from '../text';

const MAX_DRAFTED = 200;

const draftedChild = z.object({ key: z.string(), kind: z.string(), title: z.string() });

export const draftSchema = z.object({
  stepId: z.string(),
  nodeId: z.string(),
  children: z.array(draftedChild),
});
export type PlanDraft = z.infer<typeof draftSchema>;

const children = z.object({ children: z.array(z.unknown()) });
const partialAnswer = z.union([
  children,
  z.object({ plan: children }).transform(({ plan }) => plan),
]);

/** The children that a half-written answer to `plan` or `replan` has named so far. */
export function draftedChildren(partial: unknown): PlanDraft['children'] {
  return (partialAnswer.safeParse(partial).data?.children ?? [])
    .slice(0, MAX_DRAFTED)
    .flatMap((child) => draftedChild.safeParse(child).data ?? [])
    .map(({ key, kind, title }) => ({
      key: clip(key, 60),
      kind: clip(kind, 10),
      title: clip(title, 100),
    }));
}
