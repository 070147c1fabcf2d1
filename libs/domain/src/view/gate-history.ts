// Every judgment of a node. The folded run keeps only the latest attempt's, so this reads the log.
import type { RunEvent } from '../run/events';
import { approves, failedGate, type Gate, type Verdict } from '../run/node';

export interface Judgment {
  seq: number;
  version: number;
  attempt: number;
  /** Null if the attempt failed before any gate. */
  gate: Gate | null;
  isPassed: boolean;
  text: string;
  /** The step that holds its log, if it has one. */
  logId: string | null;
  verdict: Verdict | null;
}

type Said = Omit<Judgment, 'seq' | 'version' | 'attempt'>;

/** Oldest first. */
export function judgmentsOf(events: readonly RunEvent[], nodeId: string): Judgment[] {
  const judgments: Judgment[] = [];
  let at = { version: 1, attempt: 1 };
  for (const event of events) {
    if (!('nodeId' in event) || event.nodeId !== nodeId) continue;
    if (event.type === 'attempt.started') at = { ...at, attempt: event.attempt };
    if (event.type === 'node.invalidated' || event.type === 'node.removed') {
      at = { version: event.version + 1, attempt: 1 };
    }
    const said = saidBy(event);
    if (said) judgments.push({ seq: event.seq, ...at, ...said });
  }
  return judgments;
}

function saidBy(event: RunEvent): Said | null {
  const logOf = (gate: Gate | null, stepId: string | null): string | null =>
    gate === 'check' || gate === 'preview' ? stepId : null;

  // A review speaks through its verdict, so the pass or failure that follows would only repeat it.
  switch (event.type) {
    case 'node.reviewed': {
      const { verdict } = event;
      const text = verdict.review.feedback;
      return { gate: 'review', isPassed: approves(verdict), text, logId: null, verdict };
    }
    case 'gate.passed': {
      const { gate, note, stepId } = event;
      if (gate === 'review') return null;
      return { gate, isPassed: true, text: note ?? '', logId: logOf(gate, stepId), verdict: null };
    }
    case 'attempt.failed': {
      const { cause, text, stepId } = event.feedback;
      if (cause === 'review' || cause === 'wrong-approach') return null;
      const gate = failedGate(cause) ?? null;
      return { gate, isPassed: false, text, logId: logOf(gate, stepId), verdict: null };
    }
    default:
      return null;
  }
}
