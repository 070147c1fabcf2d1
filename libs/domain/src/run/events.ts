import type { Finding, Goal } from '../answers';
import type { Risk } from '../plan/schema';
import type { Nanos } from '../money';
import type { Delay, Outcome, Step } from '../step/step';
import type {
  Attention,
  Budget,
  Delivery,
  Feedback,
  Gate,
  Limit,
  NodeSpec,
  Pause,
  RunSpec,
  Work,
} from './state';

/** An event before it has its place in the log. */
export type Change =
  | { type: 'run.created'; run: RunSpec; budget: Budget }
  | ({ type: 'run.paused' } & Pause)
  | { type: 'run.resumed' }
  | ({ type: 'run.succeeded'; skipped: string[] } & Delivery)
  | { type: 'run.failed'; reason: string }
  | { type: 'run.cancelled' }
  | { type: 'previews.skipped' }
  | { type: 'budget.warned'; limit: Limit | 'day'; message: string }
  | { type: 'budget.exceeded'; limit: Limit | 'day'; message: string }
  | { type: 'budget.changed'; budget: Budget }
  | ({ nodeId: string } & NodeChange);

export type NodeChange =
  | { type: 'goal.refined'; goal: Goal }
  | {
      type: 'node.planned';
      plan: { summary: string; risks: Risk[] };
      checks: string[];
      reviewTier: string | null;
      children: NodeSpec[];
    }
  /** The node limit leaves a chunk no room for children, so it is executed as one leaf. */
  | ({ type: 'node.narrowed' } & Pick<NodeSpec, 'kind' | 'tier' | 'reviewTier'>)
  | { type: 'node.previewed'; preview: string | null }
  | { type: 'node.probed'; risk: number; finding: Finding | null }
  | { type: 'node.executed'; work: Work }
  | { type: 'gate.passed'; gate: Gate; commit: string; stepId: string; note?: string }
  | { type: 'attempt.failed'; attempt: number; feedback: Feedback }
  | { type: 'attempt.started'; attempt: number }
  | { type: 'node.done' }
  | { type: 'node.stuck'; reason: string }
  | { type: 'node.retried'; note: string | null }
  | { type: 'node.skipped'; reason: string }
  | { type: 'step.opened'; step: Step }
  | { type: 'step.delayed'; stepId: string; delay: Delay }
  | { type: 'step.ended'; stepId: string; outcome: Outcome['type'] | 'aborted'; costNanos: Nanos }
  | { type: 'attention.raised'; attention: Attention }
  | { type: 'attention.closed'; attentionId: string };

/** Numbered from 1 in each run, without gaps. `at` is an ISO time. */
export type RunEvent = Change & { seq: number; at: string };
