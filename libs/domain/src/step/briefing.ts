import { planBounds } from '../plan/children';
import { resultOf, startOf } from '../run/assembly';
import { type Node, nodeOf, type Run } from '../run/state';
import { clip } from '../text';
import type { Step } from './step';
import type { Assignment, Digest, Task } from './task';

const MAX_NEIGHBOURS = 40;
const DIGESTS_LENGTH = 40_000;

/** Gathers what the worker of a step needs to know. */
export function taskFor(run: Run, step: Step): Task {
  const node = nodeOf(run, step.nodeId);
  const { base, prompt, goal } = run;
  const { kind } = step;
  const common = {
    ...step,
    runId: run.id,
    base,
    prompt,
    guidance: node.guidance,
    conversation: conversationOf(node, step),
  };
  if (kind === 'refine') return { ...common, kind };
  if (!goal) throw new Error(`Step ${step.id} was opened before the goal was refined.`);

  const assigned = { ...common, goal, assignment: assignmentOf(run, node) };
  const start = (): string[] => startOf(run, node);
  const head = (): string[] => [...start(), ...resultOf(run, node)];

  switch (kind) {
    case 'plan': {
      const bounds = planBounds(run, node);
      return { ...assigned, kind, bounds, ladder: run.ladder, budgetUsd: run.budget.usd };
    }
    case 'preview':
      return { ...assigned, kind };
    case 'probe': {
      const risk = node.plan?.risks[step.risk ?? -1];
      if (!node.plan || !risk?.probe) throw new Error(`Step ${step.id} has no risk to probe.`);
      const { probe, description: question } = risk;
      return { ...assigned, kind, probe, question, planSummary: node.plan.summary };
    }
    case 'exec': {
      const changes = [...start(), ...resultOf(run, { ...node, work: null })];
      const draft = node.work?.change ?? null;
      return { ...assigned, kind, start: { base, changes }, draft, feedback: node.feedback };
    }
    case 'check':
      return { ...common, kind, head: { base, changes: head() }, commands: node.checks };
    case 'review':
      return {
        ...assigned,
        kind,
        start: { base, changes: start() },
        head: { base, changes: head() },
        report: node.work?.report ?? null,
        feedback: node.feedback,
      };
    case 'deliver':
      return {
        ...common,
        kind,
        head: { base, changes: head() },
        gated: Object.values(node.passed),
        repo: run.isLocal ? run.repo : null,
        branch: branchName(goal.title, run.id),
      };
  }
}

// An executor keeps its conversation from one attempt to the next. A reviewer never does.
function conversationOf(node: Node, { kind, attempt, risk }: Step): string {
  const part = kind === 'review' ? attempt : (risk ?? 0);
  return [node.id, node.version, node.conversation, kind, part].join(':');
}

function branchName(title: string, runId: string): string {
  const letters = title.toLowerCase().normalize('NFKD').replace(/\p{M}/gu, '');
  const words = letters.match(/[a-z0-9]+/g) ?? ['run'];
  return `echelon/${words.slice(0, 6).join('-').slice(0, 48)}-${runId.slice(0, 8)}`;
}

function assignmentOf(run: Run, node: Node): Assignment {
  const { kind, title, brief, owns, checks } = node;
  const parent = node.parentId === null ? null : nodeOf(run, node.parentId);
  return {
    ...{ kind, title, brief, owns, checks },
    lead: parent?.plan ? { summary: parent.plan.summary, siblings: near(run, parent, node) } : null,
    dependencies: digests(run, dependenciesOf(run, node)),
    children: digests(run, node.children),
  };
}

function near(run: Run, parent: Node, node: Node): string[] {
  const from = Math.max(0, parent.children.indexOf(node.id) - MAX_NEIGHBOURS / 2);
  return parent.children
    .slice(from, from + MAX_NEIGHBOURS + 1)
    .filter((id) => id !== node.id)
    .map((id) => nodeOf(run, id))
    .map(({ title, owns }) => `${title} (owns ${clip(owns.join(', '), 200) || 'nothing'})`);
}

function dependenciesOf(run: Run, node: Node): string[] {
  const inherited = node.parentId === null ? [] : dependenciesOf(run, nodeOf(run, node.parentId));
  return [...node.dependsOn, ...node.after, ...inherited];
}

// However many there are and however much they wrote, together they fit in a prompt.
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
  if (node.phase === 'skipped') return node.reason ?? '';
  if (node.phase !== 'done') return node.brief;
  const skipped = node.children
    .map((id) => nodeOf(run, id))
    .filter((child) => child.phase === 'skipped')
    .map((child) => `Skipped, so not done: ${child.title}`);
  const report = node.work?.report;
  return [...skipped, node.plan?.summary, report?.summary, report?.notes]
    .filter(Boolean)
    .join('\n');
}
