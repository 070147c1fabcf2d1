import type { Taker } from '../fleet/affinity';
import type { PullRequestTarget } from '../github/pull-request';
import type { Nanos } from '../money';
import type { RunEvent } from '../run/events';
import { evolve } from '../run/evolve';
import type { Command, Refusal } from '../run/input';
import type { Budget, Run, RunSpec } from '../run/state';
import type { Outcome } from '../step/step';
import type { Task } from '../step/task';
import { keepRank } from './board';
import { enforceBudget } from './budget';
import { obey } from './commands';
import { Decision, type Facts } from './decision';
import { takeOutcome } from './outcomes';
import { askForPullRequest, pursuePullRequest } from './pull-request';
import { advance } from './schedule';
import { auditCalls } from './self-audit';

export interface StepReport {
  stepId: string;
  outcome: Outcome;
  costNanos: Nanos;
  tokens: number;
  /** Null if it ended without a worker. */
  worker?: Taker | null;
}

/** With no reports, it is only the passing of time. */
export type Input = Command | { type: 'reports'; reports: StepReport[] };

export interface Decided {
  /** The run after `events`. */
  run: Run;
  events: RunEvent[];
  /** One for each step that was opened. */
  tasks: Task[];
}

export function createRun(
  spec: RunSpec,
  budget: Budget,
  facts: Pick<Facts, 'now' | 'actor' | 'priorities'>,
  pullRequest?: PullRequestTarget,
): Decided {
  const { now, actor } = facts;
  const at = new Date(now).toISOString();
  const created: RunEvent = {
    seq: 1,
    at,
    ...(actor && { actor }),
    type: 'run.created',
    run: spec,
    budget,
  };
  const decision = new Decision(evolve(null, [created]), { ...facts, spentNanos: 0 });
  if (pullRequest) askForPullRequest(decision, pullRequest);
  const decided = conclude(decision);
  return { ...decided, events: [created, ...decided.events] };
}

/** All that follows from one input. It changes nothing that it is given. */
export function decide(run: Run, input: Input, facts: Facts): Decided | Refusal {
  const decision = new Decision(run, facts);
  if (input.type === 'reports') {
    for (const report of input.reports) takeOutcome(decision, report);
  } else {
    const refusal = obey(decision, input);
    if (refusal) return refusal;
  }
  return conclude(decision);
}

function conclude(decision: Decision): Decided {
  decision.takeOver();
  if (!decision.run.end) {
    keepRank(decision);
    enforceBudget(decision);
    advance(decision);
  }
  pursuePullRequest(decision);
  auditCalls(decision);
  const { run, events, tasks } = decision;
  return { run, events, tasks };
}
