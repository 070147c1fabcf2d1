// All that a worker is told. No task holds the whole tree, and workers never fold a run.
import type { Goal, Report } from '../answers';
import type { Ladder } from '../config/config';
import type { PlanBounds } from '../plan/check-plan';
import type { ChangeId, Revision } from '../revision';
import type { Feedback, NodeSpec } from '../run/state';
import type { Step, StepKind } from './step';

export interface Assignment extends Pick<NodeSpec, 'kind' | 'title' | 'brief' | 'owns' | 'checks'> {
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

interface Details {
  refine: object;
  plan: Assigned & { bounds: PlanBounds; ladder: Ladder; budgetUsd: number | null };
  preview: Assigned;
  probe: Assigned & { probe: 'poc' | 'research'; question: string; planSummary: string };
  exec: Assigned & {
    start: Revision;
    /** What the attempt before left, to carry on from. */
    draft: ChangeId | null;
    feedback: Feedback | null;
  };
  check: { head: Revision; commands: string[] };
  review: Assigned & {
    start: Revision;
    head: Revision;
    report: Report | null;
    /** What failed the attempt before. */
    feedback: Feedback | null;
  };
  deliver: {
    head: Revision;
    /** The commits that the root's gates passed on. Each must be the one delivered. */
    gated: string[];
    /** Null for a remote repository. */
    repo: string | null;
    branch: string;
  };
}

interface Assigned {
  goal: Goal;
  assignment: Assignment;
}

interface Common extends Omit<Step, 'kind'> {
  runId: string;
  base: string;
  prompt: string;
  guidance: string[];
  /** Steps that share this name continue one stored conversation. */
  conversation: string;
}

export type Task<Kind extends StepKind = StepKind> = {
  [K in Kind]: Common & { kind: K } & Details[K];
}[Kind];
