// What people have left out. A skip is kept apart from its node, which a plan can rewrite or drop.
import { fenceOf, overlaps, overlapWith } from '../plan/ownership';
import { isSeams } from '../plan/seams';
import type { RunEvent } from './events';
import type { Node, NodeSpec } from './node';
import { nodeOf, ROOT, type Run } from './state';
import { isWithin, subtreeOf } from './tree';

/** A node as it was when a person skipped it. */
export interface Skip extends Pick<NodeSpec, 'title' | 'brief' | 'owns'> {
  nodeId: string;
  /** Those of its paths in which no other task had work. */
  barred: string[];
}

/** The skip that this task would undo, under whatever key. */
export function skipUndoneBy({ skips }: Run, task: NodeSpec): Skip | undefined {
  return skips.find((skip) => isSameWork(skip, task));
}

/** The skips that a plan for this node could undo, and that none of its children shows as skipped. */
export function skipsOutOfSight(run: Run, node: Node): Skip[] {
  const isShown = ({ nodeId, title }: Skip): boolean => {
    const child = run.nodes.get(nodeId);
    return child?.parentId === node.id && child.skippedByPerson && child.title === title;
  };
  return run.skips.filter(
    (skip) => (isWithin(skip.nodeId, node.id) || overlaps(skip.owns, node.owns)) && !isShown(skip),
  );
}

/** A later plan may have dropped one, and it is still not done. */
export function skippedNodes(run: Run): Node[] {
  const gone = new Map(
    run.retired.filter(({ id }) => !run.nodes.has(id)).map((node) => [node.id, node]),
  );
  const dropped = [...gone.values()].filter(({ skippedByPerson }) => skippedByPerson);
  return [...run.nodes.values(), ...dropped].filter(
    ({ id, phase }) => phase === 'skipped' && !isSeams(id),
  );
}

/** The paths of skipped work that lie in a node's own. Seams must still declare all of theirs. */
export function barredBySkips(run: Run, node: Node): string[] {
  if (isSeams(node.id)) return [];
  // A repair must not do what was left out below it either, dependents of a skip included.
  const below = subtreeOf(run, node);
  const isSkipped = ({ phase }: Node): boolean => phase === 'skipped';
  const leftOut = pathsOf(below.filter(isSkipped));
  return [
    ...unshared(
      leftOut,
      below.filter((each) => !isSkipped(each)),
    ),
    ...run.skips.flatMap(({ barred }) => barred).filter(overlapWith(node.owns)),
  ];
}

export function skipsAfter(run: Run, event: RunEvent): readonly Skip[] {
  const { skips } = run;
  switch (event.type) {
    case 'node.skipped':
      return event.byPerson && event.nodeId !== ROOT
        ? [...skips, skipOf(run, nodeOf(run, event.nodeId))]
        : skips;
    // Only a person's edit does either to a node that they skipped.
    case 'node.invalidated':
    case 'node.reopened': {
      const node = nodeOf(run, event.nodeId);
      return node.skippedByPerson
        ? skips.filter((skip) => skip.nodeId !== node.id && !touches(skip, node))
        : skips;
    }
    // A plan that a person has asked for may drop a skip, or give its work to another child.
    case 'node.planned': {
      if (nodeOf(run, event.nodeId).origin?.by !== 'person') return skips;
      const stands = (skip: Skip): boolean =>
        run.nodes.get(skip.nodeId)?.skippedByPerson === true &&
        !event.children.some((child) => touches(skip, child));
      return skips.filter((skip) => !isWithin(skip.nodeId, event.nodeId) || stands(skip));
    }
    default:
      return skips;
  }
}

function skipOf(run: Run, { id: nodeId, title, brief, owns }: Node): Skip {
  const others = [...run.nodes.values()].filter(
    ({ id, skippedByPerson }) => !skippedByPerson && !isWithin(id, nodeId),
  );
  return { nodeId, title, brief, owns, barred: unshared(owns, others) };
}

/** Those of the paths in which none of these nodes has work. */
function unshared(paths: string[], others: Node[]): string[] {
  if (paths.length === 0) return [];
  const isShared = overlapWith(pathsOf(others));
  return paths.filter((path) => !isShared(path));
}

/** A planned chunk and its seams own all that their children do, so they say nothing of whose it is. */
function pathsOf(nodes: Node[]): string[] {
  return nodes
    .filter(({ id, children }) => children.length === 0 && !isSeams(id))
    .flatMap(({ owns }) => owns);
}

/** Where all of its paths were shared, only its words tell it from the work beside it. */
function isSameWork(skip: Skip, task: NodeSpec): boolean {
  if (isSeams(task.id) || skip.nodeId.startsWith(`${task.id}/`)) return false;
  const { title, brief, owns } = task;
  return (
    owns.every(fenceOf(skip.owns)) &&
    (owns.some(fenceOf(skip.barred)) || title === skip.title || brief === skip.brief)
  );
}

/** Whether another task than the skipped one, and the chunks around it, has any of its work. */
function touches(skip: Skip, task: NodeSpec): boolean {
  if (isSeams(task.id) || isWithin(skip.nodeId, task.id)) return false;
  return isSameWork(skip, task) || overlaps(skip.barred, task.owns);
}
