import type { Finding, Form, Goal, Misfit, Question, Report } from '../answers';
import type { Plan, Replan } from '../plan/schema';
import type { Nanos } from '../money';
import type { BaselineFailure, Commands } from '../project/baseline';
import type { AskedQuestion, Assessment } from '../question/schema';
import type { ChangeId } from '../revision';
import type { Verdict } from '../run/node';
import type { Delivery } from '../run/state';
import type { Showcase } from '../showcase/showcase';

export const SERVICES = ['gateway', 'planner', 'prober', 'executor', 'gatekeeper'] as const;
export type Service = (typeof SERVICES)[number];

const SERVICE_OF = {
  refine: 'planner',
  form: 'planner',
  plan: 'planner',
  replan: 'planner',
  decide: 'planner',
  probe: 'prober',
  preview: 'prober',
  seams: 'executor',
  exec: 'executor',
  baseline: 'gatekeeper',
  check: 'gatekeeper',
  review: 'gatekeeper',
  showcase: 'gatekeeper',
  score: 'gatekeeper',
  deliver: 'gateway',
  publish: 'gateway',
} as const satisfies Record<string, Service>;

export type StepKind = keyof typeof SERVICE_OF;

/** One unit of queued work for one version of one node. */
export interface Step {
  id: string;
  /** The number of the event that opened it. It knows of nothing later. */
  seq: number;
  openedAt: number;
  kind: StepKind;
  nodeId: string;
  version: number;
  attempt: number;
  /** Null if it uses no model. */
  tier: string | null;
  /** For a probe, the index of its risk. */
  risk?: number;
  /** For a review: 0 for the one that holds the lead's context, then those that the plan added. */
  reviewer?: number;
  /** Set once it has been put off: why, until when, and how many times in a row. */
  delay?: Delay;
  /** The last reason recorded for there being no attested worker to take it. */
  strandedBecause?: string;
}

export interface Delay {
  cause: 'unavailable' | 'hindered' | 'errored' | 'crowded' | 'gathering';
  reason: string;
  until: number;
  count: number;
}

export function serviceOf(kind: StepKind): Service {
  return SERVICE_OF[kind];
}

/** Whether it works on a node's starting tree, and so is void once that has changed. */
export function isOnTree(kind: StepKind): boolean {
  return ['seams', 'exec', 'decide', 'check', 'review', 'showcase', 'score', 'deliver'].includes(
    kind,
  );
}

const OPTIONAL = ['form', 'preview', 'score'] as const satisfies StepKind[];
export type OptionalKind = (typeof OPTIONAL)[number];

/** Whether the run goes on without it sooner than wait, pause or ask a person. */
export function isOptional(kind: StepKind): boolean {
  return OPTIONAL.some((optional) => optional === kind);
}

/** How a step ended. Workers report; only `decide` draws conclusions. */
export type Outcome = Result | Setback;

export type Result =
  | { type: 'refined'; goal: Goal; questions: Question[]; commands: Commands }
  | { type: 'rendered'; forms: Form[] }
  | { type: 'planned'; plan: Plan }
  | ({ type: 'replanned' } & Replan)
  | { type: 'previewed'; preview: string }
  | { type: 'probed'; finding: Finding }
  | Executed
  | { type: 'asked'; question: AskedQuestion; change: ChangeId | null }
  | { type: 'assessed'; assessment: Assessment }
  | { type: 'baselined'; failures: BaselineFailure[]; flaky: string[] }
  | { type: 'checked'; commit: string; failure: string | null; flaky: string[] }
  | ({ type: 'reviewed' } & Omit<Verdict, 'stepId'>)
  | { type: 'showcased'; showcase: Showcase }
  /** Its log says why. */
  | { type: 'not-showcased'; failure: string }
  | { type: 'scored'; misfits: Misfit[] }
  | ({ type: 'delivered' } & Delivery)
  | { type: 'published'; url: string; commit: string }
  /** This change was made on files that are no longer as they were. */
  | { type: 'conflicted'; change: ChangeId; reason: string };

export interface Executed {
  type: 'executed';
  report: Report;
  /** False if the agent gave no report of its own, and `report` only says why. */
  finished: boolean;
  /** What it changed within its owned paths. */
  change: ChangeId | null;
  /** What it changed outside them. */
  outside: string[];
}

export type Setback =
  /** It stopped at its last stored turn, because the run is paused or its worker is leaving. */
  | { type: 'stopped' }
  /** Its next model call, of `worstNanos` at most, does not fit under `limitNanos`. */
  | { type: 'over-budget'; cause: 'usd' | 'day'; limitNanos: Nanos; worstNanos?: Nanos }
  /** Other model calls' reservations have long been in the way, and it gives up its worker meanwhile. */
  | { type: 'crowded' }
  | { type: 'unavailable'; reason: string; retryAfterMs: number | null; progressed: boolean }
  | { type: 'halted'; reason: string }
  /** A full disk, the database or a sleep got in its way. Time or the operator will mend that. */
  | { type: 'hindered'; reason: string }
  /** A fault of the machine, which may pass. */
  | { type: 'errored'; reason: string }
  | { type: 'failed'; reason: string };
