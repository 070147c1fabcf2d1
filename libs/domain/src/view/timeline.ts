// A run as spans of time, and the chain of them that decided how long it took.
//
// A step is opened in the very decision that removes the last thing in its way, be that a
// dependency, a gate, a free slot or a person. So the span that ended just before a step opened is
// what it waited for, and following those links back from the end gives the critical path.
import { type Attention, isAbout } from '../run/attention';
import type { RunEvent, StepEnded } from '../run/events';
import { ROOT } from '../run/state';
import type { StepKind } from '../step/step';

export interface Span {
  id: string;
  nodeId: string;
  by: 'model' | 'code' | 'person';
  kind: StepKind | Attention['kind'] | 'pause' | 'edit';
  tier: string | null;
  /** A step's time runs from its opening, so it includes its wait for a worker. */
  start: number;
  /** Null while it is open. */
  end: number | null;
  outcome: StepEnded['outcome'] | null;
  costNanos: number;
  /** Who ended a step, and why that one had it. */
  worker?: StepEnded['worker'];
  /** The span whose end let it start. */
  after: Span | null;
}

const PAUSE = 'pause';

/** In order of their start. */
export function spansOf(events: readonly RunEvent[]): Span[] {
  const spans: Span[] = [];
  const open = new Map<string, Span>();
  // What ended in the latest decision that ended anything, and the nodes that it finished.
  let ended: Span[] = [];
  const finished = new Set<string>();

  const begin = (
    at: string,
    span: Pick<Span, 'id' | 'nodeId' | 'by' | 'kind' | 'tier'>,
    key = span.id,
  ): void => {
    const after =
      ended.findLast(({ nodeId }) => nodeId === span.nodeId) ??
      ended.findLast(({ nodeId }) => finished.has(nodeId)) ??
      ended.at(-1) ??
      null;
    const begun = { ...span, start: Date.parse(at), end: null, outcome: null, costNanos: 0, after };
    spans.push(begun);
    open.set(key, begun);
  };
  const end = (at: string, key: string, step?: StepEnded): void => {
    const span = open.get(key);
    if (!span) return;
    open.delete(key);
    span.end = Date.parse(at);
    span.outcome = step?.outcome ?? null;
    span.costNanos = step?.costNanos ?? 0;
    span.worker = step?.worker;
    if (ended[0]?.end !== span.end) {
      ended = [];
      finished.clear();
    }
    ended.push(span);
  };

  for (const event of events) {
    switch (event.type) {
      case 'step.opened': {
        const { id, nodeId, kind, tier } = event.step;
        begin(event.at, { id, nodeId, kind, tier, by: tier === null ? 'code' : 'model' });
        break;
      }
      case 'step.ended':
        end(event.at, event.stepId, event);
        break;
      case 'attention.raised': {
        const { id, nodeId, kind } = event.attention;
        // The poll and the board hold nothing up, and a budget item is the pause that comes with it.
        if (kind === 'poll' || kind === 'budget' || isAbout(event.attention, 'board')) break;
        begin(event.at, { id, nodeId, kind, tier: null, by: 'person' });
        break;
      }
      case 'attention.closed':
        end(event.at, event.attentionId);
        break;
      case 'run.paused':
        if (open.has(PAUSE)) break;
        begin(
          event.at,
          { id: `pause-${event.seq}`, nodeId: ROOT, kind: PAUSE, tier: null, by: 'person' },
          PAUSE,
        );
        break;
      case 'run.resumed':
      case 'run.succeeded':
      case 'run.failed':
      case 'run.cancelled':
        end(event.at, PAUSE);
        break;
      case 'node.edited': {
        // While other work goes on, the chain passes through the work that the person read.
        const { nodeId } = event;
        const id = `edit-${event.seq}`;
        const read = spans.findLast((span) => span.nodeId === nodeId && span.end !== null);
        if (read && open.size > 0) ended = [read];
        begin(event.at, { id, nodeId, kind: 'edit', tier: null, by: 'person' });
        end(event.at, id);
        break;
      }
      case 'node.done':
        finished.add(event.nodeId);
        break;
      default:
    }
  }
  return spans;
}

/** First span first. While the run is under way, it leads to what has been open the longest. */
export function criticalPath(spans: readonly Span[]): Span[] {
  let last: Span | null = null;
  for (const span of spans) {
    if (!last || (span.end ?? Infinity) > (last.end ?? Infinity)) last = span;
  }
  const path: Span[] = [];
  for (let span = last; span; span = span.after) path.push(span);
  return path.reverse();
}
