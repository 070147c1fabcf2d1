import { isSeams } from '../plan/seams';
import { gatesOf, requiredGates } from '../run/gates';
import { type Node, tierOf } from '../run/node';
import { ROOT } from '../run/state';
import type { StepKind } from '../step/step';
import type { Decision } from './decision';
import type { Want } from './opening';
import { pursueQuestion } from './questions';
import { awaitedReviewers } from './reviews';

/** Execution, then each gate in turn. */
export function work(decision: Decision, node: Node): Want[] {
  const { run } = decision;
  const { roles } = run.ladder;
  const { id: nodeId } = node;
  const want = (kind: StepKind, tier: string | null): Want[] => [{ kind, nodeId, tier }];
  if (node.phase !== 'active') return [];
  if (node.question) return pursueQuestion(decision, node, node.question);
  if (node.attemptState === 'to-execute') {
    return want(
      isSeams(nodeId) ? 'seams' : 'exec',
      node.kind === 'leaf' ? tierOf(node) : roles.execute,
    );
  }

  switch (requiredGates(run, node).find((gate) => !node.passed[gate])) {
    case 'check':
      return want('check', null);
    case 'review': {
      const { reviewTier: tier } = gatesOf(run, node);
      return awaitedReviewers(run, node).map((reviewer) => ({
        kind: 'review',
        nodeId,
        tier,
        reviewer,
      }));
    }
    case 'preview':
      return want('showcase', roles.showcase);
    case 'approval':
      if (!decision.isRaised('approval', nodeId)) {
        decision.raise({
          kind: 'approval',
          nodeId,
          message: `Approve the finished work: ${node.title}`,
        });
      }
      return [];
    case undefined:
      if (nodeId === ROOT || node.staffing?.hasOwnBranch) return want('deliver', null);
      decision.emit({ type: 'node.done', nodeId });
      return [];
  }
}
