// All that a worker is told. No task holds the whole tree, and workers never fold a run.
import type { Finding, Goal, Question, Report } from '../answers';
import type { Ladder } from '../config/config';
import { withoutClosing } from '../github/inert';
import type { Publication } from '../github/publication';
import type { Answered } from '../goal/refinement';
import type { PlanBounds } from '../plan/check-plan';
import type { Boundary } from '../plan/ownership';
import type { Estimate, ShowcaseRequest } from '../plan/schema';
import type { Project } from '../project/project';
import type { AskedQuestion, SettledQuestion } from '../question/schema';
import { type ChangeId, commitMessageOf, type Revision } from '../revision';
import type { Doubt, Feedback, Gates, NodeSpec } from '../run/node';
import type { Stream } from '../station/stream';
import type { Step, StepKind } from './step';

export interface Assignment extends Boundary, Pick<NodeSpec, 'kind' | 'title' | 'brief' | 'reads'> {
  checks: string[];
  settled: SettledQuestion[];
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
  /** What a person has written for the nodes below it, or answered them. */
  saidBelow: string[];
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
  stream?: Stream;
  children: PresentChild[];
  risks: ProbedRisk[];
}

export interface PresentChild extends Pick<
  NodeSpec,
  'kind' | 'tier' | 'title' | 'brief' | 'owns' | 'covers' | 'gates'
> {
  key: string;
  dependsOn: string[];
  isByPerson: boolean;
  state: string;
}

export interface ProbedRisk {
  description: string;
  finding: Finding;
}

export interface Planning extends Assigned {
  bounds: PlanBounds;
  ladder: Ladder;
  budgetUsd: number | null;
  approvalPolicy: string | null;
  present: PresentPlan | null;
  /** Work that a person has left out, and that `present` does not show. */
  skipped: Pick<NodeSpec, 'title' | 'brief' | 'owns'>[];
  /** The plan in a person's words. */
  wanted: string | null;
  /** What a person's edit has just replaced. */
  briefBefore: string | null;
  decisions: string[];
  /** What it reads: the base, or the work whose failure it must decide on. */
  tree: Revision;
  doubts: Doubt[];
}

/** One node, as the judge of tiers sees it. */
export interface NodeRecord extends Pick<
  NodeSpec,
  'id' | 'kind' | 'tier' | 'title' | 'brief' | 'owns' | 'estimate'
> {
  version: number;
  attempts: number;
  actual: Estimate;
  /** Why the version before ended. */
  origin: string | null;
  lastFailure: string | null;
  /** Its last review's verdict, and the reason. */
  review: string | null;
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
  seams: Building & { lead: { nodeId: string; version: number }; tasks: Digest[] };
  exec: Building & {
    mayAsk: boolean;
    /** The answer to the question that it was parked on. */
    reply: SettledQuestion | null;
    /** The tier of a station's read-only sub-agents. Null if it is no station. */
    scoutTier: string | null;
  };
  decide: Assigned & {
    question: AskedQuestion;
    /** The asker's work so far. */
    head: Revision;
    /** The other tasks that own a path asked for. */
    owners: string[];
    priority: string | null;
  };
  baseline: { commands: string[]; resources: string[] };
  check: {
    start: Revision;
    head: Revision;
    commands: string[];
    resources: string[];
    /** The tree just after this node's seams, whose stubs must all be filled by now. */
    seams: Revision | null;
  };
  review: Judging & {
    /** The tree before the node's own change, which for a chunk lies after its children's. */
    beforeOwn: Revision;
    /** Where the commit goes if the reviewer changes it. */
    onto: Revision['onto'];
    /** What failed the attempt before. */
    feedback: Feedback | null;
    /** For a reviewer that the plan added, which is told nothing of the lead's thinking. */
    concern: string | null;
    /** Seams above it may have left stubs for it to fill. */
    isSeamed: boolean;
    /** For seams, the tasks that will build on them. */
    followers: Digest[];
    leadKnew: { risks: ProbedRisk[]; fromPerson: string[] };
  };
  showcase: Judging & { request: ShowcaseRequest; resources: string[] };
  score: { ladder: Ladder; head: Revision; nodes: NodeRecord[] };
  deliver: {
    head: Revision;
    /** The commits that the root's gates passed on. Each must be the one delivered. */
    gated: string[];
    /** Null for a remote repository. */
    repo: string | null;
    branch: string;
  };
  publish: Publication;
}

export interface Assigned {
  goal: Goal;
  isGoalByPerson: boolean;
  answers: Answered[];
  assignment: Assignment;
}

interface Building extends Assigned {
  start: Revision;
  /** What the attempt before left, to carry on from. */
  draft: ChangeId | null;
  /** For a repair, why the planner let its plan stand. */
  plannerSaid: string | null;
  feedback: Feedback | null;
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
  /** With the setup and checks that are in force. They are null until the goal is refined. */
  project: Project;
  guidance: string[];
  /** Steps that share this name continue one stored conversation. */
  conversation: string;
  /** Within that conversation, a step with a new round gets a new answer. */
  round: string;
  /** Set for a station's ticket. Unique within the run. */
  station?: string;
}

export type Task<Kind extends StepKind = StepKind> = {
  [K in Kind]: Common & { kind: K } & Details[K];
}[Kind];

/** The message of a node's own commit. A chunk has one only if it was repaired. */
export function messageFor({ kind, title }: Assignment, summary: string): string {
  return withoutClosing(commitMessageOf(kind === 'leaf' ? title : `Repair: ${title}`, summary));
}
