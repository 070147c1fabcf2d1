// All that a worker is told. No task holds the whole tree, and workers never fold a run.
import type { Finding, Goal, Question, Report } from '../answers';
import type { Ladder } from '../config/config';
import type { Answered } from '../goal/refinement';
import type { PlanBounds } from '../plan/check-plan';
import type { Estimate, ShowcaseRequest } from '../plan/schema';
import type { ChangeId, Revision } from '../revision';
import type { Doubt, Feedback, Gates, NodeSpec } from '../run/node';
import type { Step, StepKind } from './step';

export interface Assignment extends Pick<NodeSpec, 'kind' | 'title' | 'brief' | 'owns'> {
  checks: string[];
  /** A person wrote its brief. */
  isByPerson: boolean;
  /** What a person has said that its result should be. */
  expected: string | null;
  /** Why the version before was thrown away. */
  origin: string | null;
  /** Null for the root. */
  lead: { summary: string; siblings: string[] } | null;
  /** The report of each dependency that has one, and otherwise its brief. */
  dependencies: Digest[];
  /** For a chunk, what became of its children. */
  children: Digest[];
}

export interface Digest {
  id: string;
  title: string;
  state: 'planned' | 'done' | 'skipped';
  text: string;
}

/** What a planner is told of the plan that it may replace. */
export interface PresentPlan {
  summary: string;
  gates: Gates;
  children: PresentChild[];
  risks: ProbedRisk[];
}

export interface PresentChild extends Pick<
  NodeSpec,
  'kind' | 'tier' | 'title' | 'brief' | 'owns' | 'gates'
> {
  key: string;
  dependsOn: string[];
  isByPerson: boolean;
  state: string;
}

export interface ProbedRisk {
  description: string;
  finding: Finding | null;
}

export interface Planning extends Assigned {
  bounds: PlanBounds;
  ladder: Ladder;
  budgetUsd: number | null;
  approvalPolicy: string | null;
  present: PresentPlan | null;
  /** The plan in a person's words. */
  wanted: string | null;
  doubts: Doubt[];
}

/** One node, as the judge of tiers sees it. */
export interface NodeRecord extends Pick<
  NodeSpec,
  'id' | 'kind' | 'tier' | 'title' | 'brief' | 'estimate'
> {
  version: number;
  attempts: number;
  actual: Estimate;
  lastFailure: string | null;
}

interface Details {
  refine: {
    maxQuestions: number;
    isInteractive: boolean;
    answers: Answered[];
    note: string | null;
  };
  form: { questions: Question[] };
  plan: Planning;
  replan: Planning;
  preview: Assigned;
  probe: Assigned & { probe: 'poc' | 'research'; question: string; planSummary: string };
  exec: Assigned & {
    start: Revision;
    /** What the attempt before left, to carry on from. */
    draft: ChangeId | null;
    feedback: Feedback | null;
    /** Paths that it owns, but that belong to work which was skipped. */
    barred: string[];
  };
  check: { head: Revision; commands: string[] };
  review: Judging & {
    /** What failed the attempt before. */
    feedback: Feedback | null;
  };
  showcase: Judging & { request: ShowcaseRequest };
  score: { ladder: Ladder; nodes: NodeRecord[] };
  deliver: {
    head: Revision;
    /** The commits that the root's gates passed on. Each must be the one delivered. */
    gated: string[];
    /** Null for a remote repository. */
    repo: string | null;
    branch: string;
  };
}

export interface Assigned {
  goal: Goal;
  answers: Answered[];
  assignment: Assignment;
}

interface Judging extends Assigned {
  start: Revision;
  head: Revision;
  report: Report | null;
}

interface Common extends Omit<Step, 'kind'> {
  runId: string;
  base: string;
  prompt: string;
  guidance: string[];
  /** Steps that share this name continue one stored conversation. */
  conversation: string;
  /** Within that conversation, a step with a new round gets a new answer. */
  round: number;
}

export type Task<Kind extends StepKind = StepKind> = {
  [K in Kind]: Common & { kind: K } & Details[K];
}[Kind];
