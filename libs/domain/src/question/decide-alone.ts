// Whether code may answer for the person. The model's assessment can only ever make it less likely:
// all that code can see for itself, it checks.
import { formatPercent, listSome } from '../text';
import type { Assessment } from './schema';

/** What people have laid down, across all runs. */
export interface Standards {
  priorityIds: string[];
  /** The least confidence with which code decides alone. */
  confidence: number;
}

/** What code knows of the question's surroundings. */
export interface Surroundings {
  criteriaCount: number;
  /** The other nodes that own any path asked for. */
  owners: string[];
  /** The paths asked for that hold, or lie in, a protected one. */
  protectedPaths: string[];
}

/** Every reason to escalate. With none, code answers. */
export function unmetConditions(
  assessment: Assessment,
  { criteriaCount, owners, protectedPaths }: Surroundings,
  { priorityIds, confidence: needed }: Standards,
): string[] {
  const { criterion, priority, isReversible, concernsOnlyAsker, confidence } = assessment;
  const hardGate = protectedPaths.length > 0 ? 'changing protected paths' : assessment.hardGate;
  return [
    hardGate && `Only a person decides on ${hardGate}.`,
    criterion === null && priority === null && 'No priority or acceptance criterion settles it.',
    criterion !== null &&
      !(criterion >= 1 && criterion <= criteriaCount) &&
      `It rests on criterion ${criterion}, which does not exist.`,
    priority !== null &&
      !priorityIds.includes(priority) &&
      `It rests on the priority "${priority}", which does not exist.`,
    !isReversible && 'It is not reversible.',
    owners.length > 0
      ? `It asks for paths that belong to ${listSome(owners, 3)}.`
      : !concernsOnlyAsker && 'It concerns other tasks too.',
    confidence < needed &&
      `Confidence is ${formatPercent(confidence)}, and ${formatPercent(needed)} is needed.`,
  ].filter((reason) => typeof reason === 'string');
}

export function basisOf({ criterion, priority }: Assessment): string {
  return criterion === null ? `priority "${priority}"` : `acceptance criterion ${criterion}`;
}
