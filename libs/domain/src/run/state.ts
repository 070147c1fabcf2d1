import type { Finding, Goal, Report } from '../answers';
import type { Estimate, Risk } from '../plan/schema';
import type { Ladder } from '../config/config';
import type { Nanos } from '../money';
import type { ChangeId, Diffstat } from '../revision';
import type { Step } from '../step/step';
import type { RunOptions } from './input';

export const ROOT = 'root';

/** What was submitted. It never changes. */
export interface RunSpec {
  id: string;
  prompt: string;
  repo: string;
  /** A local repository gets the branch. A remote one is never pushed to. */
  isLocal: boolean;
  ref: string | null;
  base: string;
  notices: string[];
  options: RunOptions;
  ladder: Ladder;
}

/** A run, folded from its events. */
export interface Run extends RunSpec {
  seq: number;
  createdAt: number;
  /** The time of the last event. */
  at: number;
  goal: Goal | null;
  nodes: ReadonlyMap<string, Node>;
  /** Open ones only. */
  steps: ReadonlyMap<string, Step>;
  /** Open ones only. */
  attention: ReadonlyMap<string, Attention>;
  budget: Budget;
  warned: Record<Limit, boolean>;
  /** Up to the last event: time spent running, and time spent paused or waiting for a person. */
  activeMs: number;
  waitedMs: number;
  previewsSkipped: boolean;
  pause: Pause | null;
  end: End | null;
}

export type Limit = 'usd' | 'minutes';

/** Null is no limit. */
export type Budget = Record<Limit, number | null>;

export interface Pause {
  /** A limit of the run, the operator's ceiling for the day, the model provider, or a person. */
  cause: Limit | 'day' | 'provider' | 'person';
  message: string;
}

export interface Delivery {
  branch: string;
  commit: string;
  diffstat: Diffstat;
}

export type End =
  | ({ status: 'succeeded' } & Delivery)
  | { status: 'failed'; reason: string }
  | { status: 'cancelled' };

export interface Attention {
  id: string;
  kind: 'stuck' | 'budget';
  nodeId: string;
  message: string;
}

/** A node as its lead's plan made it. */
export interface NodeSpec {
  id: string;
  kind: 'root' | 'chunk' | 'leaf';
  tier: string;
  title: string;
  brief: string;
  owns: string[];
  /** Siblings whose work it needs. */
  dependsOn: string[];
  /** Siblings that it only follows, because their paths overlap its own. */
  after: string[];
  checks: string[];
  reviewTier: string | null;
  estimate: Estimate | null;
}

export interface Node extends NodeSpec {
  parentId: string | null;
  depth: number;
  version: number;
  phase: 'active' | 'done' | 'stuck' | 'skipped';
  /** Why it is stuck or was skipped. */
  reason: string | null;
  plan: { summary: string; risks: Risk[] } | null;
  /** In assembly order. */
  children: string[];
  /** By risk index. Null for a probe that reached no finding. */
  findings: Record<number, Finding | null>;
  /** Undefined until its step has ended, null if that gave nothing. */
  preview?: string | null;
  attempt: number;
  lastAttempt: number;
  /** Raised to give the node's agents a fresh context. */
  conversation: number;
  /** A chunk executes only to repair its assembled work, after a failed gate. */
  attemptState: 'to-execute' | 'to-gate' | 'failed';
  work: Work | null;
  /** The commit that each gate of this attempt passed on. */
  passed: Partial<Record<Gate, string>>;
  /** Why the latest failed attempt failed. */
  feedback: Feedback | null;
  /** What people said when they asked for a retry. */
  guidance: string[];
  /** Its own steps only. */
  spentNanos: Nanos;
}

export type Gate = 'check' | 'review';

export interface Work {
  report: Report;
  /** Null if it changed nothing. */
  change: ChangeId | null;
}

export interface Feedback {
  cause: 'check' | 'review' | 'wrong-approach' | 'boundary' | 'blocked' | 'unfinished';
  text: string;
  /** The step that failed. A check's log is stored under it. */
  stepId: string;
}

export function nodeOf(run: Run, id: string): Node {
  const node = run.nodes.get(id);
  if (!node) throw new Error(`Run ${run.id} has no node ${id}.`);
  return node;
}

export function isSettled(node: Node): boolean {
  return node.phase === 'done' || node.phase === 'skipped';
}

export type RunStatus = 'running' | 'waiting' | 'paused' | End['status'];

export function runStatus(run: Run): RunStatus {
  if (run.end) return run.end.status;
  if (run.pause) return 'paused';
  return run.steps.size === 0 && run.attention.size > 0 ? 'waiting' : 'running';
}

/** The run's two clocks, read at `now`. */
export function clocksAt(run: Run, now: number): Pick<Run, 'activeMs' | 'waitedMs'> {
  const sinceMs = run.end ? 0 : Math.max(0, now - run.at);
  return runStatus(run) === 'running'
    ? { activeMs: run.activeMs + sinceMs, waitedMs: run.waitedMs }
    : { activeMs: run.activeMs, waitedMs: run.waitedMs + sinceMs };
}
