import type { Plan } from '../plan/schema';
import { checkPlan } from '../plan/check-plan';
import { childrenOf, planBounds, unique } from '../plan/children';
import type { Feedback, Node } from '../run/state';
import type { Executed, Outcome, Step } from '../step/step';
import { listSome } from '../text';
import { takeOverBudget } from './budget';
import type { StepReport } from './decide';
import type { Decision } from './decision';
import { delayFor, giveUp, halt } from './setbacks';
import { failAttempt } from './stuck';

export function takeOutcome(decision: Decision, { stepId, outcome, costNanos }: StepReport): void {
  const step = decision.run.steps.get(stepId);
  // It was aborted, or this is a repeat. What it spent is in the ledger either way.
  if (!step) return;

  const { nodeId } = step;
  const delay = delayFor(step, outcome, decision.now);
  if (delay) {
    decision.emit({ type: 'step.delayed', nodeId, stepId, delay });
    return;
  }
  decision.emit({ type: 'step.ended', nodeId, stepId, outcome: outcome.type, costNanos });
  conclude(decision, step, outcome);
}

function conclude(decision: Decision, step: Step, outcome: Outcome): void {
  const { nodeId, id: stepId } = step;
  const node = decision.node(nodeId);
  const fail = (cause: Feedback['cause'], text: string): void =>
    failAttempt(decision, node, { cause, text, stepId });

  switch (outcome.type) {
    case 'refined':
      return decision.emit({ type: 'goal.refined', nodeId, goal: outcome.goal });
    case 'planned':
      return acceptPlan(decision, step, outcome.plan);
    case 'previewed':
      return decision.emit({ type: 'node.previewed', nodeId, preview: outcome.preview });
    case 'probed': {
      const { finding } = outcome;
      return decision.emit({ type: 'node.probed', nodeId, risk: step.risk ?? 0, finding });
    }
    case 'executed': {
      const { report, change } = outcome;
      decision.emit({ type: 'node.executed', nodeId, work: { report, change } });
      const fault = faultIn(outcome, node);
      return fault ? fail(...fault) : undefined;
    }
    case 'checked': {
      const { commit, failure } = outcome;
      if (failure !== null) return fail('check', failure);
      return decision.emit({ type: 'gate.passed', nodeId, gate: 'check', commit, stepId });
    }
    case 'reviewed': {
      const { verdict, feedback: note } = outcome.review;
      if (verdict !== 'approve') return fail(verdict === 'substantive' ? 'review' : verdict, note);
      const { commit } = outcome;
      return decision.emit({ type: 'gate.passed', nodeId, gate: 'review', commit, stepId, note });
    }
    case 'delivered': {
      const { branch, commit, diffstat } = outcome;
      const skipped = [...decision.run.nodes.values()]
        .filter(({ phase }) => phase === 'skipped')
        .map(({ id }) => id);
      decision.emit({ type: 'node.done', nodeId });
      return decision.end({ type: 'run.succeeded', branch, commit, diffstat, skipped });
    }
    case 'stopped':
      return undefined;
    case 'over-budget':
      return takeOverBudget(decision, outcome);
    case 'halted':
    case 'unavailable':
      return halt(decision, step, outcome);
    case 'errored':
    case 'failed':
      return giveUp(decision, step, outcome.reason);
  }
}

function acceptPlan(decision: Decision, step: Step, plan: Plan): void {
  const { run } = decision;
  const node = decision.node(step.nodeId);
  const bounds = planBounds(run, node);
  const [problem] = checkPlan(plan, { ...bounds, maxChildren: Infinity });
  if (problem) return giveUp(decision, step, problem);
  // Other plans took the room meanwhile. The step is opened again, with the room that is left.
  if (plan.children.length > bounds.maxChildren) return undefined;

  return decision.emit({
    type: 'node.planned',
    nodeId: node.id,
    plan: { summary: plan.summary, risks: plan.risks },
    checks: unique([...node.checks, ...plan.checks]),
    reviewTier: plan.review ? run.ladder.roles.review : node.reviewTier,
    children: childrenOf(run, node, plan),
  });
}

function faultIn(executed: Executed, node: Node): [Feedback['cause'], string] | null {
  const { report, outside } = executed;
  if (!executed.finished) return ['unfinished', report.summary];
  if (report.status === 'blocked') return ['blocked', report.summary];
  if (outside.length === 0) return null;
  return [
    'boundary',
    `It changed paths that it does not own: ${listSome(outside, 20)}. Those changes were undone. ` +
      `It owns: ${listSome(node.owns, 20) || 'nothing'}.`,
  ];
}
