import type { Goal, Misfit } from '../answers';
import type { Measures } from '../board/measures';
import type { Ladder } from '../config/config';
import type { PullRequest } from '../github/pull-request';
import type { Answered, Refinement } from '../goal/refinement';
import type { Exported } from '../partial/export';
import type { Baseline, Commands } from '../project/baseline';
import type { Project } from '../project/project';
import type { Diffstat, Revision } from '../revision';
import type { Penalty, Scoring } from '../score/scoring';
import type { Call } from '../self-audit/call';
import type { Step } from '../step/step';
import type { Attention } from './attention';
import type { RunOptions } from './input';
import type { Node, Retired } from './node';
import type { Skip } from './skips';

export const ROOT = 'root';

export interface ImportedRepository {
  /** The absolute path of the repository's top, or its URL without credentials. */
  repo: string;
  /** The address of an uploaded repository's remote, which the gateway cannot read for itself. */
  remote?: string;
  /** A local repository gets the branch. Nothing is pushed unless a person asks. */
  isLocal: boolean;
  /** The branch or ref that was asked for or found at HEAD; null on a detached HEAD. */
  ref: string | null;
  base: string;
  /** What the person should know up front, such as uncommitted edits that were left out. */
  notices: string[];
}

/** What was submitted. Only a person changes an option afterwards. */
export interface RunSpec extends ImportedRepository {
  id: string;
  prompt: string;
  /** The URL of the GitHub issue that is quoted in the prompt. */
  issue?: string;
  project: Project;
  options: RunOptions;
  ladder: Ladder;
  scoring: Scoring;
}

/** A run, folded from its events. */
export interface Run extends RunSpec {
  seq: number;
  createdAt: number;
  /** The time of the last event. */
  at: number;
  refinement: Refinement;
  answers: Answered[];
  /** Null until it has been accepted. */
  goal: Goal | null;
  /** The repository's setup and checks, as declared or worked out, and as people have ruled. */
  commands: Commands;
  /** Null until they have been tried on the base. */
  baseline: Baseline | null;
  excused: string[];
  flaky: string[];
  replaced: string[];
  /** The present version of each node. */
  nodes: ReadonlyMap<string, Node>;
  /** Oldest first. */
  retired: readonly Retired[];
  /** Those that no person's edit has undone. */
  skips: readonly Skip[];
  /** Open ones only. */
  steps: ReadonlyMap<string, Step>;
  /** Open ones only. */
  attention: ReadonlyMap<string, Attention>;
  /** Its automatic answers and recommendations. */
  calls: ReadonlyMap<string, Call>;
  budget: Budget;
  /** `dayAt` is the time of the warning about the operator's ceiling for the day. */
  warned: Record<Limit, boolean> & { dayAt?: number };
  /** Up to the last event: time spent running, and time spent paused, held or waiting for a person. */
  activeMs: number;
  waitedMs: number;
  previewsSkipped: boolean;
  /** A plan of one leaf is approved by code, which holds only until it is replaced. */
  planApproval: 'awaited' | 'by-code' | 'settled';
  /** The latest. It outlasts a reopening. */
  delivery: Delivered | null;
  /** Those made since that delivery. */
  edits: { title: string; text: string; at: number }[];
  /** The latest export of the work that passed. */
  partial: Exported | null;
  /** Null unless a person has asked for one. */
  pullRequest: PullRequest | null;
  /** Null until execution starts. */
  penalties: Record<Penalty, number> | null;
  /** Undefined until the score step has ended, null if that gave nothing. */
  tierFit: TierFit | null | undefined;
  ratings: number[] | null;
  measures: Measures;
  pause: Pause | null;
  end: End | null;
}

export const LIMITS = ['usd', 'minutes'] as const;
export type Limit = (typeof LIMITS)[number];

/** Null is no limit. */
export type Budget = Record<Limit, number | null>;

export interface Pause {
  /** A limit of the run, the operator's ceiling for the day, the model provider, or a person. */
  cause: Limit | 'day' | 'provider' | 'person';
  message: string;
}

/** Whether only a higher budget ends a pause with this cause. */
export function isLimit(cause: Pause['cause'] | null | undefined): cause is Limit {
  return LIMITS.some((limit) => limit === cause);
}

export interface Delivery {
  branch: string;
  commit: string;
  diffstat: Diffstat;
}

export type Delivered = Delivery & { revision: Revision };

export interface TierFit {
  judged: number;
  misfits: Misfit[];
}

export type End = { status: 'succeeded' | 'cancelled' } | { status: 'failed'; reason: string };

export function nodeOf(run: Run, id: string): Node {
  const node = run.nodes.get(id);
  if (!node) throw new Error(`Run ${run.id} has no node ${id}.`);
  return node;
}
