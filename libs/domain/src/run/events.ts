import type { Finding, Form, Goal, Question } from '../answers';
import type { BoardEventBody } from '../board/measures';
import type { Taker } from '../fleet/affinity';
import type { PullRequestEventBody } from '../github/pull-request';
import type { Answered } from '../goal/refinement';
import type { Nanos } from '../money';
import type { Exported } from '../partial/export';
import type { Replan } from '../plan/schema';
import type { Baseline, Commands, Ruling } from '../project/baseline';
import type { AskedQuestion, Assessment, SettledQuestion } from '../question/schema';
import type { ChangeId } from '../revision';
import type { Call, Grading } from '../self-audit/call';
import type { Showcase } from '../showcase/showcase';
import type { Staffing, Stream } from '../station/stream';
import type { Delay, Outcome, Step } from '../step/step';
import type { Attention } from './attention';
import type { Edit } from './input';
import type {
  Doubt,
  Ending,
  Feedback,
  Gate,
  NodePlan,
  NodeSpec,
  Pass,
  Verdict,
  Work,
} from './node';
import type { Budget, Delivered, Delivery, Limit, Pause, RunSpec, TierFit } from './state';

/** An event before it has its place in the log. */
export type EventBody =
  RunEventBody | BoardEventBody | PullRequestEventBody | ({ nodeId: string } & NodeEventBody);

export type RunEventBody =
  | { type: 'run.created'; run: RunSpec; budget: Budget }
  | ({ type: 'run.paused' } & Pause)
  | { type: 'run.resumed' }
  /** No gateway was awake for this long since the event before. It is not counted as running. */
  | { type: 'run.slept'; ms: number }
  | ({ type: 'run.delivered' } & Delivered)
  | { type: 'run.exported'; partial: Exported }
  | { type: 'run.scored'; tierFit: TierFit | null }
  | ({ type: 'run.succeeded'; skipped: string[] } & Delivery)
  | { type: 'run.failed'; reason: string }
  | { type: 'run.cancelled' }
  | { type: 'run.reopened' }
  | { type: 'run.rated'; ratings: number[] }
  | { type: 'goal.proposed'; goal: Goal; questions: Question[] }
  | { type: 'questions.rendered'; forms: Form[] }
  | ({ type: 'question.answered' } & Answered)
  | { type: 'goal.returned'; note: string | null }
  | { type: 'commands.found'; commands: Commands }
  | { type: 'baseline.tried'; baseline: Baseline }
  | { type: 'baseline.ruled'; command: string; ruling: Ruling }
  | { type: 'criteria.changed'; criteria: string[] }
  | { type: 'plan.approved'; byPerson: boolean }
  | { type: 'previews.skipped' }
  | { type: 'call.recorded'; call: Call }
  | { type: 'call.followed'; callId: string }
  | ({ type: 'call.graded'; callId: string; by: 'hindsight' | 'person' } & Grading)
  | { type: 'budget.warned'; limit: Limit | 'day'; message: string }
  | { type: 'budget.exceeded'; limit: Limit | 'day'; message: string }
  | { type: 'budget.changed'; budget: Budget };

export type NodeEventBody =
  | { type: 'goal.refined'; goal: Goal; byPerson: boolean }
  /** A child that exists already keeps its progress. */
  | { type: 'node.planned'; plan: NodePlan; children: NodeSpec[] }
  /** The node limit leaves a chunk no room for children, so it is executed as one leaf. */
  | { type: 'node.narrowed'; tier: string }
  | { type: 'node.previewed'; preview: string | null }
  | { type: 'node.probed'; risk: number; finding: Finding | null }
  | { type: 'node.staffed'; staffing: Staffing; stream?: Stream }
  /** The station of this lead begins a conversation. */
  | { type: 'station.started'; conversation: string; reason: string }
  | { type: 'node.executed'; work: Work }
  /** `change` is its executor's work so far. */
  | { type: 'question.asked'; question: AskedQuestion; change: ChangeId | null }
  | { type: 'question.escalated'; assessment: Assessment | null; unmet: string[] }
  | { type: 'question.settled'; settled: SettledQuestion }
  | { type: 'paths.revoked'; paths: string[]; reason: string }
  | ({ type: 'node.delivered' } & Delivered)
  | { type: 'node.reviewed'; reviewer: number; verdict: Verdict }
  /** Its reviewer has made a trivial fix. */
  | { type: 'node.fixed'; change: ChangeId | null; note: string }
  | { type: 'node.rebriefed'; brief: string | null; tier: string }
  /** Its planner has put others in place of a check on work that had failed. */
  | { type: 'check.replaced'; command: string }
  | { type: 'check.flaked'; command: string; stepId: string }
  | { type: 'node.showcased'; showcase: Showcase }
  | ({ type: 'gate.passed'; gate: Gate } & Pass)
  | { type: 'attempt.failed'; attempt: number; feedback: Feedback }
  | { type: 'attempt.started'; attempt: number }
  | { type: 'node.done' }
  | { type: 'node.stuck'; reason: string }
  | { type: 'node.retried'; note: string | null }
  | { type: 'node.skipped'; reason: string; byPerson: boolean }
  | { type: 'replan.requested'; doubt: Doubt }
  | { type: 'replan.withdrawn'; doubts: number[] }
  | ({ type: 'replan.decided'; doubts: number[]; isRound: boolean } & Decided)
  /** Ends this version and begins the next. */
  | { type: 'node.invalidated'; version: number; ending: Ending }
  /** Ends this version, and no other follows. */
  | { type: 'node.removed'; version: number; ending: Ending }
  | { type: 'node.edited'; field: Edit['field']; text: string | null; risk?: number }
  /** Its tree has changed: in the work below it, or in the work that it starts from. */
  | { type: 'node.reopened'; cause: 'below' | 'upstream' }
  /** `share` is how many of the run's steps are ahead of it in its queue. 0.1.0 recorded none. */
  | { type: 'step.opened'; step: Step; share?: number }
  | { type: 'step.stranded'; stepId: string; reason: string }
  | { type: 'step.delayed'; stepId: string; delay: Delay }
  | StepEnded
  | { type: 'attention.raised'; attention: Attention }
  | { type: 'attention.closed'; attentionId: string };

type Decided = Pick<Replan, 'decision' | 'reason'>;

export interface StepEnded {
  type: 'step.ended';
  stepId: string;
  outcome: Outcome['type'] | 'aborted';
  costNanos: Nanos;
  tokens: number;
  /** From its opening. */
  ms: number;
  /** Who ended it, and why that one had it. An aborted step names none. */
  worker?: Taker;
}

/** Numbered from 1 in each run, without gaps. `at` is an ISO time. A person's doing has `actor`. */
export type RunEvent = EventBody & { seq: number; at: string; actor?: string };
