import type { Finding } from '../answers';
import { checkForms } from '../goal/refinement';
import { EVERYTHING, normalisePath } from '../plan/ownership';
import { headOf } from '../run/assembly';
import type { Feedback, Gate, Node } from '../run/node';
import { ROOT } from '../run/state';
import { tierFitOf } from '../score/run-scores';
import type { Executed, Outcome, Result, Step } from '../step/step';
import { listSome, unique } from '../text';
import { disturb, invalidate, reopen } from './cascade';
import type { StepReport } from './decide';
import type { Decision } from './decision';
import { doubt } from './doubts';
import { takeProposal } from './goal';
import { takePlan, takeReplan } from './plans';
import { takePublication } from './pull-request';
import { takeAssessment } from './questions';
import { takeVerdict } from './reviews';
import { delayFor, giveUp, takeSetback } from './setbacks';
import { failAttempt } from './stuck';

export function takeOutcome(
  decision: Decision,
  { stepId, outcome, costNanos, tokens, worker }: StepReport,
): void {
  const step = decision.run.steps.get(stepId);
  // It was aborted, or this is a repeat. What it spent is in the ledger either way.
  if (!step) return;

  const { nodeId } = step;
  const delay = delayFor(step, outcome, decision.now);
  if (delay) {
    decision.emit({ type: 'step.delayed', nodeId, stepId, delay });
    return;
  }
  const ms = decision.now - step.openedAt;
  decision.emit({
    type: 'step.ended',
    nodeId,
    stepId,
    outcome: outcome.type,
    costNanos,
    tokens,
    ms,
    ...(worker && { worker }),
  });
  conclude(decision, step, outcome);
}

function conclude(decision: Decision, step: Step, outcome: Outcome): void {
  if (step.kind === 'publish' || outcome.type === 'published')
    return takePublication(decision, outcome);
  const { nodeId, id: stepId } = step;
  const node = decision.node(nodeId);
  const fail = (cause: Feedback['cause'], text: string): void =>
    failAttempt(decision, nodeId, { cause, text, stepId });
  const pass = (gate: Gate, commit: string): void =>
    decision.emit({ type: 'gate.passed', nodeId, gate, commit, stepId, note: null });
  const noteFlaky = (commands: string[]): void =>
    commands.forEach((command) => decision.emit({ type: 'check.flaked', nodeId, command, stepId }));

  switch (outcome.type) {
    case 'refined':
      return takeProposal(decision, outcome);
    case 'rendered': {
      const [problem] = checkForms(outcome.forms, decision.run.refinement.questions);
      if (problem) return giveUp(decision, step, problem);
      return decision.emit({ type: 'questions.rendered', forms: outcome.forms });
    }
    case 'planned':
      return takePlan(decision, step, outcome.plan);
    case 'replanned':
      return takeReplan(decision, step, outcome);
    case 'previewed':
      return decision.emit({ type: 'node.previewed', nodeId, preview: outcome.preview });
    case 'probed':
      return takeFinding(decision, node, step.risk ?? 0, outcome.finding);
    case 'executed': {
      const { report, change } = outcome;
      decision.emit({ type: 'node.executed', nodeId, work: { report, change } });
      const fault = faultIn(outcome, node);
      return fault ? fail(...fault) : undefined;
    }
    case 'asked': {
      const { question, change } = outcome;
      const paths = unique(question.paths.map(normalisePath));
      return decision.emit({
        type: 'question.asked',
        nodeId,
        question: { ...question, paths },
        change,
      });
    }
    case 'assessed':
      return takeAssessment(decision, node, outcome.assessment);
    case 'baselined':
      noteFlaky(outcome.flaky);
      return decision.emit({
        type: 'baseline.tried',
        baseline: { stepId, failures: outcome.failures },
      });
    case 'checked':
      noteFlaky(outcome.flaky);
      return outcome.failure === null
        ? pass('check', outcome.commit)
        : fail('check', outcome.failure);
    case 'reviewed': {
      const { commit, review, findings, fix } = outcome;
      return takeVerdict(decision, nodeId, step.reviewer ?? 0, {
        stepId,
        commit,
        review,
        findings,
        fix,
      });
    }
    case 'showcased':
      decision.emit({ type: 'node.showcased', nodeId, showcase: outcome.showcase });
      return pass('preview', outcome.showcase.commit);
    case 'not-showcased':
      return fail('preview', outcome.failure);
    case 'scored':
      return decision.emit({
        type: 'run.scored',
        tierFit: tierFitOf(decision.run, outcome.misfits),
      });
    case 'delivered': {
      const { branch, commit, diffstat } = outcome;
      const delivered = { branch, commit, diffstat, revision: headOf(decision.run, node) };
      decision.emit(
        nodeId === ROOT
          ? { type: 'run.delivered', ...delivered }
          : { type: 'node.delivered', nodeId, ...delivered },
      );
      return decision.emit({ type: 'node.done', nodeId });
    }
    case 'conflicted':
      return takeConflict(decision, step, outcome);
    default:
      return takeSetback(decision, step, outcome);
  }
}

function takeFinding(decision: Decision, node: Node, risk: number, finding: Finding): void {
  decision.emit({ type: 'node.probed', nodeId: node.id, risk, finding });
  if (finding.impact !== 'changes') return;
  const text = `A probe's finding changes the plan. It asked: ${node.plan?.risks[risk]?.description}`;
  doubt(decision, node.id, { cause: 'finding', text });
}

// Nodes are rebased in dependency order, so the first change that fails to apply is the step's own.
function takeConflict(
  decision: Decision,
  step: Step,
  { change, reason }: Result & { type: 'conflicted' },
): void {
  const node = decision.node(step.nodeId);
  if (node.work?.change !== change) return giveUp(decision, step, reason);
  if (node.kind === 'leaf') {
    const why = `The work that it builds on has changed, and its own no longer fits. ${reason}`;
    return invalidate(decision, node.id, { by: 'code', reason: why, forPerson: false });
  }
  reopen(decision, node, 'below');
  return disturb(decision, node.id);
}

function faultIn(executed: Executed, node: Node): [Feedback['cause'], string] | null {
  const { report, outside } = executed;
  if (!executed.finished) return ['unfinished', report.summary];
  if (report.status === 'blocked') return ['blocked', report.summary];
  if (outside.length === 0) return null;
  return [
    'boundary',
    `It changed paths that it does not own: ${listSome(outside, 20)}. Those changes were undone. ` +
      'No task owns a protected path, or one inside a submodule. ' +
      `It owns ${node.owns.includes(EVERYTHING) ? 'all else' : listSome(node.owns, 20) || 'nothing'}.`,
  ];
}
