import { type Attention, isAbout } from '@echelon/domain';

export const NEEDS: Record<Attention['kind'], string> = {
  question: 'Question',
  escalation: 'Decision needed',
  goal: 'Approve the goal',
  plan: 'Approve the plan',
  approval: 'Approve the work',
  stuck: 'Stuck',
  budget: 'Budget reached',
  poll: 'How did it go?',
};

/** Such an item is answered above the view. The others are answered beside their node's work. */
export function isRunWide(item: Attention): boolean {
  return item.kind !== 'approval' && item.kind !== 'stuck' && !isAbout(item, 'question');
}
