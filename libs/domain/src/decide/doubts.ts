// A finding, a failure or a change nearby puts a plan in doubt. Doubts collect on the planner, and
// one replan step decides on all that are there when it opens.
import type { Doubt, Ending, Node } from '../run/node';
import { followersOf, lineageOf } from '../run/tree';
import { clip } from '../text';
import type { Decision } from './decision';

type Raised = Pick<Doubt, 'cause' | 'text'> & Partial<Doubt>;

export function doubt(decision: Decision, nodeId: string, raised: Raised): void {
  // One that has not started yet costs nothing to open again, with this doubt among the others.
  decision.abortSteps(
    ({ nodeId: id, delay }) =>
      id === nodeId && delay?.cause === 'gathering' && delay.until > decision.now,
  );
  decision.closeAttention((item) => item.nodeId === nodeId && item.kind === 'stuck');
  const defaults = { seq: decision.nextSeq, leaf: null, stepId: null, forPerson: false };
  decision.emit({ type: 'replan.requested', nodeId, doubt: { ...defaults, ...raised } });
}

/** Asks of each task that depends on this one whether it still holds. A lead decides for its leaves. */
export function doubtDependents(decision: Decision, node: Node, origin: Ending): void {
  const news = node.plan
    ? `Its plan is now: ${node.plan.summary}`
    : `Its brief is now: ${node.brief}`;
  const text = `${node.id} has changed. ${clip(origin.reason, 1000)}\n${clip(news, 3000)}`;

  // What depends on a chunk depends on all that is in it.
  const dependents = lineageOf(decision.run, node).flatMap((level) =>
    followersOf(decision.run, level, ({ dependsOn }) => dependsOn),
  );
  for (const { id, kind, phase, parentId } of dependents) {
    if (phase === 'skipped') continue;
    if (kind !== 'leaf' || parentId === null) {
      doubt(decision, id, { cause: 'upstream', text, forPerson: origin.forPerson });
    } else {
      // A lead and its chunks can put each other in doubt, so this way up must use up rounds.
      doubt(decision, parentId, {
        cause: 'upstream',
        text,
        leaf: id,
        forPerson: origin.by === 'person',
      });
    }
  }
}

export function withdraw(
  decision: Decision,
  nodeId: string,
  matches: (doubt: Doubt) => boolean,
): void {
  const { doubts: all } = decision.node(nodeId);
  const doubts = all.filter(matches).map(({ seq }) => seq);
  if (doubts.length === 0) return;
  if (doubts.length === all.length) {
    decision.abortSteps((step) => step.nodeId === nodeId && step.kind === 'replan');
  }
  decision.emit({ type: 'replan.withdrawn', nodeId, doubts });
}

/** Withdraws from a leaf's lead the doubts that concern that leaf. */
export function withdrawAbout(
  decision: Decision,
  { id, parentId }: Node,
  matches: (doubt: Doubt) => boolean = () => true,
): void {
  if (parentId !== null)
    withdraw(decision, parentId, (doubt) => doubt.leaf === id && matches(doubt));
}
