// A node's surroundings, cut to fit a prompt however large the tree is and however much was written.
import { gatesOf } from '../run/gates';
import { isSettled, keyOf, type Node } from '../run/node';
import { nodeOf, type Run } from '../run/state';
import { childNodes, leadOf, lineageOf, waitsFor } from '../run/tree';
import { clip } from '../text';
import type { Assignment, Digest, PresentPlan } from './task';

const MAX_NEIGHBOURS = 40;
const DIGESTS_LENGTH = 40_000;
const PRESENT_BRIEFS_LENGTH = 80_000;

export function assignmentOf(run: Run, node: Node): Assignment {
  const { kind, title, brief, owns, pinned } = node;
  const lead = leadOf(run, node);
  return {
    ...{ kind, title, brief, owns },
    checks: gatesOf(run, node).checks,
    isByPerson: pinned.brief !== undefined,
    expected: pinned.preview ?? null,
    origin: node.origin?.reason ?? null,
    lead: lead?.plan ? { summary: lead.plan.summary, siblings: near(run, lead, node) } : null,
    dependencies: digests(run, lineageOf(run, node).flatMap(waitsFor)),
    children: digests(run, node.children),
  };
}

export function presentPlanOf(run: Run, node: Node): PresentPlan | null {
  if (!node.plan) return null;
  const { summary, gates, risks } = node.plan;
  const briefLength = Math.ceil(PRESENT_BRIEFS_LENGTH / node.children.length);
  return {
    summary,
    gates,
    risks: risks.flatMap(({ description, probe }, index) =>
      probe === null ? [] : [{ description, finding: node.findings[index] ?? null }],
    ),
    children: childNodes(run, node).map((child) => ({
      ...{
        kind: child.kind,
        tier: child.tier,
        title: child.title,
        owns: child.owns,
        gates: child.gates,
      },
      key: keyOf(child.id),
      brief: clip(child.brief, briefLength),
      dependsOn: child.dependsOn.map(keyOf),
      isByPerson: child.pinned.brief !== undefined,
      state: stateOf(child),
    })),
  };
}

function stateOf(node: Node): string {
  if (node.phase !== 'active') return node.phase;
  if (node.attemptState === 'failed') return 'failed';
  return node.isStarted || node.work || node.plan ? 'under way' : 'not started';
}

function near(run: Run, lead: Node, node: Node): string[] {
  const from = Math.max(0, lead.children.indexOf(node.id) - MAX_NEIGHBOURS / 2);
  return lead.children
    .slice(from, from + MAX_NEIGHBOURS + 1)
    .filter((id) => id !== node.id)
    .map((id) => nodeOf(run, id))
    .map(({ title, owns }) => `${title} (owns ${clip(owns.join(', '), 200) || 'nothing'})`);
}

function digests(run: Run, ids: string[]): Digest[] {
  const shown = ids.slice(0, DIGESTS_LENGTH / 200).map((id) => nodeOf(run, id));
  const length = Math.floor(DIGESTS_LENGTH / shown.length);
  return shown.map((node) => ({
    id: node.id,
    title: node.title,
    state: node.phase === 'done' || node.phase === 'skipped' ? node.phase : 'planned',
    text: clip(accountOf(run, node), length),
  }));
}

function accountOf(run: Run, node: Node): string {
  if (!isSettled(node)) return node.brief;
  if (node.phase === 'skipped') return node.reason ?? '';
  const skipped = childNodes(run, node)
    .filter((child) => child.phase === 'skipped')
    .map((child) => `Skipped, so not done: ${child.title}`);
  const report = node.work?.report;
  return [...skipped, node.plan?.summary, report?.summary, report?.notes]
    .filter(Boolean)
    .join('\n');
}
