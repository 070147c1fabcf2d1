// The run as every part of its page reads it.
import type { RunUpdate } from '@echelon/client';
import {
  attentionCounts,
  type NodeView,
  type Run,
  type RunEvent,
  type RunView,
} from '@echelon/domain';
import { createContext, use } from 'react';

export interface LiveRun {
  run: Run;
  view: RunView;
  /** The whole log. */
  events: readonly RunEvent[];
  /** Seams among them, each node before its children. */
  nodes: ReadonlyMap<string, NodeView>;
  attentionCounts: ReadonlyMap<string, number>;
}

export const RunContext = createContext<LiveRun | null>(null);

export function useRun(): LiveRun {
  return use(RunContext)!;
}

export function liveRunOf({ run, view }: RunUpdate, log: RunEvent[]): LiveRun {
  const nodes = new Map<string, NodeView>();
  for (const node of view.nodes) {
    nodes.set(node.id, node);
    if (node.seams) nodes.set(node.seams.id, { ...node.seams, seams: null });
  }
  return { run, view, nodes, events: log.slice(0, run.seq), attentionCounts: attentionCounts(run) };
}
