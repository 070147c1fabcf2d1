// Which of an unfinished run's changes can be taken out of it.
import { isSeams } from '../plan/seams';
import { requiredGates } from '../run/gates';
import type { Node } from '../run/node';
import { nodeOf, ROOT, type Run } from '../run/state';
import { childNodes, waitsFor } from '../run/tree';

interface Gathered {
  /** In assembly order. */
  passed: Node[];
  /** Nothing that its followers start from is left out. */
  isWhole: boolean;
}

const NOTHING: Gathered = { passed: [], isWhole: true };

/** The nodes whose own gates passed, as did those of all that they were built on. */
export function passedNodes(run: Run): Node[] {
  return gather(run, nodeOf(run, ROOT)).passed;
}

export function isExportable(run: Run): boolean {
  return run.end?.status !== 'succeeded' && passedNodes(run).some(({ work }) => work?.change);
}

function gather(run: Run, node: Node): Gathered {
  // Skipping the root is how a run fails, and says nothing against the work below it.
  if (node.skippedByPerson && node.id !== ROOT) return NOTHING;

  const passed: Node[] = [];
  const whole = new Set<string>();
  for (const child of childNodes(run, node)) {
    if (!waitsFor(child).every((id) => whole.has(id))) continue;
    const below = gather(run, child);
    passed.push(...below.passed);
    if (below.isWhole) whole.add(child.id);
  }

  // Seams alone are only stubs.
  const hasWork = node.kind === 'leaf' || passed.some(({ id }) => !isSeams(id));
  const hasAllBelow = whole.size === node.children.length;
  if (hasWork && hasAllBelow && hasPassed(run, node)) {
    return { passed: [...passed, node], isWhole: true };
  }
  // A chunk that only awaits its own gates again has still given its followers all of its work.
  if (hasWork && passed.length > 0) return { passed, isWhole: hasAllBelow && !node.work?.change };
  return { passed: [], isWhole: node.phase === 'skipped' };
}

// The phase alone will not do: a node keeps its passes when all above it is skipped.
function hasPassed(run: Run, node: Node): boolean {
  if (node.phase === 'done') return true;
  const gates = requiredGates(run, node);
  const isJudged = gates.length > 0 || node.phase === 'skipped';
  return isJudged && node.attemptState === 'to-gate' && gates.every((gate) => node.passed[gate]);
}
