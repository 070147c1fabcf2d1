import type { Finding, Report, Review } from '../answers';
import type { AuditFinding } from '../audit';
import type { Nanos } from '../money';
import type { Estimate, Risk, ShowcaseRequest } from '../plan/schema';
import type { OpenQuestion, SettledQuestion } from '../question/schema';
import type { ChangeId } from '../revision';
import type { Showcase } from '../showcase/showcase';
import type { Station } from '../station/station';
import type { Staffing, Stream } from '../station/stream';
import type { Delivered } from './state';

/**
 * In the order in which they run: the cheap and objective ones first, a person last. `preview` is
 * passed by building a showcase.
 */
export const GATES = ['check', 'review', 'preview', 'approval'] as const;
export type Gate = (typeof GATES)[number];

export interface Gates {
  checks: string[];
  reviewTier: string | null;
  /** The concern of each further reviewer. */
  reviewers: string[];
  /** What its checks and its showcase must have to themselves. */
  resources: string[];
  showcase: ShowcaseRequest | null;
  approval: boolean;
}

export const NO_GATES: Gates = {
  checks: [],
  reviewTier: null,
  reviewers: [],
  resources: [],
  showcase: null,
  approval: false,
};

/** A node as its lead's plan made it. */
export interface NodeSpec {
  id: string;
  kind: 'root' | 'chunk' | 'leaf';
  tier: string;
  title: string;
  brief: string;
  owns: string[];
  /** The files that hold its contracts. */
  reads: string[];
  /** Siblings whose work it needs. */
  dependsOn: string[];
  /** Siblings that it only follows, because their paths overlap its own. */
  after: string[];
  /** The numbers of the acceptance criteria that it helps to meet, from 1. */
  covers: number[];
  gates: Gates;
  /** Its lead's restatement of the run's policy. */
  approvalPolicy: string | null;
  estimate: Estimate | null;
}

export interface NodePlan {
  summary: string;
  risks: Risk[];
  /** They add to those that its lead declared. */
  gates: Gates;
}

/** What a node keeps from one version to the next. */
interface Lasting {
  parentId: string | null;
  depth: number;
  plan: NodePlan | null;
  /** In assembly order. */
  children: string[];
  /** By risk index. Null for a probe that reached no finding. */
  findings: Record<number, Finding | null>;
  /** What its planner has yet to decide on. */
  doubts: Doubt[];
  /** Why it reaffirmed or replaced its plan, each time. */
  decisions: string[];
  rounds: number;
  lastRound: number;
  /** A person's own words, which no model replaces. */
  pinned: Partial<Record<'brief' | 'plan' | 'preview', string>>;
  /** What people said when they asked for a retry. */
  guidance: string[];
  /** Its executors' questions. Code's answers end with their version, and a person's last. */
  settled: SettledQuestion[];
  /** Null unless its children are a chain of leaves. */
  staffing: Staffing | null;
  /** What its planner said of that chain. */
  stream?: Stream;
  station: Station;
  /** The latest branch of its own. */
  delivery: Delivered | null;
  /** Its own steps only. */
  spentNanos: Nanos;
  /** The part of that which went on its goal, its plans, its probes and its preview. */
  planningNanos: Nanos;
  /** The weightiest bearing that a probe has had on its plan. */
  probed: Finding['impact'] | null;
  /** Its plan broke in execution, and no edit or cascade was the cause. */
  broke: boolean;
}

/** What starts afresh with each version. */
export interface Progress {
  version: number;
  /** What ended the version before. */
  origin: Ending | null;
  phase: 'active' | 'done' | 'stuck' | 'skipped';
  /** Why it is stuck or was skipped. */
  reason: string | null;
  /** Only an edit of the node itself, or of one below it, undoes a person's skip. */
  skippedByPerson: boolean;
  /** False while `plan` is missing, or is still that of the version before. */
  isPlanned: boolean;
  /** Undefined until its step has ended, null if that gave nothing. */
  preview: string | null | undefined;
  attempt: number;
  lastAttempt: number;
  /** Raised to give the node's agents a fresh context. */
  conversation: number;
  /** A chunk executes only to repair its assembled work, after a failed gate. */
  attemptState: 'to-execute' | 'to-gate' | 'failed';
  /** Something has been built or judged on its present starting tree. */
  isStarted: boolean;
  /** An edit or a cascade has changed its tree since it was started. */
  isReopened: boolean;
  work: Work | null;
  /** What its executor is parked on. */
  question: OpenQuestion | null;
  questionsAsked: number;
  /** The answer that its executor goes on from, in this attempt. */
  reply: SettledQuestion | null;
  /** What a reviewer put in place of its lead's choices, after a wrong approach. */
  rebrief: { brief: string | null; tier: string } | null;
  /** Of this attempt, by reviewer. */
  verdicts: Record<number, Verdict>;
  passed: Partial<Record<Gate, Pass>>;
  /** The latest that was built. */
  showcase: Showcase | null;
  /** Why the latest failed attempt failed. */
  feedback: Feedback | null;
  /** Its own steps, over all attempts. */
  actual: { tokens: number; nanos: Nanos; ms: number };
}

export type Node = NodeSpec & Lasting & Progress;

/** A version that has ended. */
export type Retired = Node & { ending: Ending; actor?: string };

export interface Ending {
  by: 'person' | 'planner' | 'lead' | 'code';
  reason: string;
  /** It is a person's edit, or follows from one. */
  forPerson: boolean;
  /** A person has said in their own words what they want of this node instead. */
  hasWords?: boolean;
  /** The summary that a person has given the next plan. */
  summary?: string;
  /** A person has seen the result, and wants none of it kept, or wants a leaf's work amended. */
  work?: 'rejected' | 'amended';
}

/** A reason for a planner to think again. */
export interface Doubt {
  /** The number of the event that raised it. */
  seq: number;
  cause: 'finding' | 'attempts' | 'gate' | 'lead' | 'upstream';
  text: string;
  /** The one leaf that it concerns, or null for the whole plan. */
  leaf: string | null;
  /** The step that failed, whose log says more. */
  stepId: string | null;
  /** It follows from a person's edit, so the limit on rounds does not apply. */
  forPerson: boolean;
}

export interface Work {
  /** Null while its executor has only stopped to ask. */
  report: Report | null;
  /** Null if it changed nothing. */
  change: ChangeId | null;
}

export interface Verdict {
  stepId: string;
  /** With the reviewer's fix, if it made one. So are the findings. */
  commit: string;
  review: Review;
  findings: AuditFinding[];
  /** `change` is the node's whole change with the fix in it. */
  fix: { change: ChangeId | null; outside: string[] } | null;
}

/** A person's approval has no step, and names no commit: any change to the work withdraws it. */
export interface Pass {
  commit: string | null;
  stepId: string | null;
  note: string | null;
}

export interface Feedback {
  cause: Gate | 'audit' | 'wrong-approach' | 'boundary' | 'blocked' | 'unfinished';
  text: string;
  /** The step that failed. A log is stored under it. */
  stepId: string | null;
}

export function isSettled(node: Node): boolean {
  return node.phase === 'done' || node.phase === 'skipped';
}

/** A reviewer that calls the faults trivial, and then fixes none, has not approved. */
export function approves({ review: { verdict }, fix }: Verdict): boolean {
  return verdict === 'approve' || (verdict === 'trivial' && fix !== null);
}

export function isGateFailure({ cause }: Feedback): boolean {
  return failedGate(cause) !== undefined;
}

export function failedGate(cause: Feedback['cause']): Gate | undefined {
  return cause === 'audit' || cause === 'wrong-approach'
    ? 'review'
    : GATES.find((gate) => gate === cause);
}

export function tierOf({ rebrief, tier }: Node): string {
  return rebrief?.tier ?? tier;
}

export function briefOf({ rebrief, brief, pinned }: Node): string {
  if (!rebrief?.brief) return brief;
  return pinned.brief ? `${brief}\n\nA reviewer advises:\n${rebrief.brief}` : rebrief.brief;
}

export function keyOf(nodeId: string): string {
  return nodeId.slice(nodeId.lastIndexOf('/') + 1);
}
