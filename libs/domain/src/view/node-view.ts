// A node as one line of the tree.
import * as z from 'zod';
import { heldBehind, type Hold } from '../board/measures';
import type { Wait } from '../fleet/waits';
import { toUsd } from '../money';
import { rollUp } from '../plan/forecast';
import { estimateSchema } from '../plan/schema';
import { isSeams } from '../plan/seams';
import { type Attention, isAbout } from '../run/attention';
import { requiredGates } from '../run/gates';
import { failedGate, type Gate, GATES, type Node, tierOf } from '../run/node';
import { nodeOf, ROOT, type Run } from '../run/state';
import { childNodes, waitsFor } from '../run/tree';
import { stationLeadOf } from '../station/station';
import type { Step } from '../step/step';
import { ownHoldUp } from './hold-up';

const lineSchema = z.object({
  id: z.string(),
  parentId: z.string().nullable(),
  kind: z.enum(['root', 'chunk', 'leaf']),
  title: z.string(),
  tier: z.string(),
  status: z.enum(['pending', 'running', 'waiting', 'done', 'stuck', 'skipped', 'cancelled']),
  detail: z.string().nullable().describe('What it is doing or waiting for, or why it stopped.'),
  isTicket: z.boolean().describe("Its lead's station executes it."),
  version: z.int(),
  attempts: z.int(),
  dependsOn: z.array(z.string()).describe('Declared, or added because paths overlap.'),
  gates: z.array(z.object({ gate: z.enum(GATES), state: z.enum(['pending', 'passed', 'failed']) })),
  forecast: estimateSchema.describe('The newest estimates for this node and all below it.'),
  spentUsd: z.number().describe('The ended steps of this node and of all below it.'),
});
export const nodeViewSchema = lineSchema.extend({
  seams: lineSchema
    .nullable()
    .describe('The skeleton that is committed before its children start.'),
});
export type NodeView = z.infer<typeof nodeViewSchema>;

export function viewNodes(run: Run, now: number, waits: Wait[]): NodeView[] {
  const waitOf = new Map(waits.map((wait) => [run.steps.get(wait.stepId)?.nodeId, wait]));
  const stepOf = new Map([...run.steps.values()].map((step) => [step.nodeId, step]));
  const items = [...run.attention.values()].filter((item) => !isAbout(item, 'board'));
  const itemOf = new Map(items.map((item) => [item.nodeId, item]));
  const holdsOn = Map.groupBy(run.measures.holds, ({ nodeId }) => nodeId);

  const subtree = (node: Node): [NodeView, ...NodeView[]] => {
    const below = childNodes(run, node).map(subtree);
    const children = below.map(([child]) => child);
    const { id, parentId, kind, title, version } = node;
    const seams = children.find((child) => isSeams(child.id)) ?? null;
    const [status, detail] =
      atRest(run, node) ??
      busy(stepOf.get(id), itemOf.get(id), waitOf.get(id), now) ??
      laying(seams) ??
      idle(run, node, children, holdsOn.get(id) ?? []);
    const view: NodeView = {
      ...{ id, parentId, kind, title, tier: tierOf(node), status, detail, version, seams },
      isTicket: stationLeadOf(run, node) !== null,
      attempts: node.attempt,
      dependsOn: waitsFor(node).filter((upstream) => !isSeams(upstream)),
      gates: requiredGates(run, node).map((gate) => ({ gate, state: stateOf(node, gate) })),
      forecast: rollUp(
        node,
        children.map((child) => [nodeOf(run, child.id), child.forecast]),
      ),
      spentUsd: children.reduce((sum, child) => sum + child.spentUsd, toUsd(node.spentNanos)),
    };
    return [view, ...below.flat().filter((each) => each !== seams)];
  };
  return subtree(nodeOf(run, ROOT));
}

function stateOf(
  { passed, attemptState, feedback }: Node,
  gate: Gate,
): NodeView['gates'][number]['state'] {
  if (passed[gate]) return 'passed';
  const failed = feedback && failedGate(feedback.cause);
  return attemptState !== 'to-gate' && failed === gate ? 'failed' : 'pending';
}

type Standing = [NodeView['status'], string | null];

const DOING: Record<Step['kind'], string> = {
  refine: 'refining the goal',
  form: 'preparing questions',
  plan: 'planning',
  replan: 'reconsidering its plan',
  decide: 'while its question is assessed',
  probe: 'probing a risk',
  preview: 'previewing',
  seams: 'being laid',
  exec: 'executing',
  baseline: 'trying the checks on the base',
  check: 'running checks',
  review: 'in review',
  showcase: 'building its preview',
  score: 'scoring',
  deliver: 'delivering',
  publish: 'opening the pull request',
};

const STATUS: Partial<Record<Step['kind'], NodeView['status']>> = {
  preview: 'pending',
  decide: 'waiting',
};

const AWAITED: Partial<Record<Attention['kind'], string>> = {
  question: 'for an answer',
  escalation: 'for a decision',
  goal: 'for approval of the goal',
  plan: 'for approval of the plan',
  approval: 'for approval',
};

function atRest(run: Run, { phase, reason }: Node): Standing | null {
  if (phase === 'done' || phase === 'skipped') return [phase, reason];
  if (run.end) return ['cancelled', null];
  return phase === 'stuck' ? ['stuck', reason] : null;
}

function busy(
  step: Step | undefined,
  item: Attention | undefined,
  wait: Wait | undefined,
  now: number,
): Standing | null {
  const awaited = item && AWAITED[item.kind];
  if (awaited) return ['waiting', awaited];
  if (wait) return ['waiting', wait.reason];
  if (step?.delay && step.delay.until > now) return ['waiting', step.delay.reason];
  return step ? [STATUS[step.kind] ?? 'running', DOING[step.kind]] : null;
}

function laying(seams: NodeView | null): Standing | null {
  const isUnderWay = seams && ['running', 'waiting', 'stuck'].includes(seams.status);
  return isUnderWay ? [seams.status, `seams: ${seams.detail ?? seams.status}`] : null;
}

function idle(run: Run, node: Node, children: NodeView[], holds: Hold[]): Standing {
  if (children.some(({ status }) => status === 'running')) return ['running', null];
  const held = heldBehind(holds);
  if (held) return ['waiting', `${held}, which changes the same files`];
  const started = node.work !== null || children.some(({ status }) => status !== 'pending');
  return [started ? 'waiting' : 'pending', ownHoldUp(run, node)];
}
