// A node's surroundings, cut to fit a prompt however large the tree is and however much was written.
import type { Finding } from '../answers';
import { isSeams, seamsOf } from '../plan/seams';
import { grantedTo } from '../question/paths';
import { settledText } from '../question/settled-text';
import { gatesOf } from '../run/gates';
import { briefOf, isSettled, type Node } from '../run/node';
import { barredBySkips } from '../run/skips';
import { nodeOf, type Run } from '../run/state';
import { childNodes, leadOf, lineageOf, subtreeOf, waitsFor } from '../run/tree';
import { clip, unique } from '../text';
import type { Assignment, Digest, ProbedRisk, Task } from './task';

const MAX_NEIGHBOURS = 40;
const MAX_FINDINGS = 10;
const DIGESTS_LENGTH = 40_000;

export function assignmentOf(run: Run, node: Node): Assignment {
  const { kind, title, owns, reads, pinned } = node;
  const lead = leadOf(run, node);
  return {
    ...{ kind, title, brief: briefOf(node), owns, reads },
    barred: unique([...run.project.protected, ...barredBySkips(run, node)]),
    granted: grantedTo(node),
    checks: gatesOf(run, node).checks,
    settled: node.settled,
    isByPerson: pinned.brief !== undefined,
    expected: pinned.preview ?? null,
    origin: node.origin?.reason ?? null,
    lead: lead?.plan ? { summary: lead.plan.summary, siblings: near(run, lead, node) } : null,
    dependencies: digests(
      run,
      unique(lineageOf(run, node).flatMap((each) => upstreamOf(run, each))),
    ),
    children: digests(run, node.children),
    saidBelow: saidBelow(run, node),
  };
}

/** Whoever replans, repairs or reviews the whole must not undo it, nor hold the work to what it replaced. */
function saidBelow(run: Run, node: Node): string[] {
  const below = subtreeOf(run, node).filter(({ id }) => id !== node.id);
  return sharingRoom(
    below.flatMap((each) => {
      const answers = each.settled.filter(({ by }) => by === 'person').map(settledText);
      return [...wordsOn(each), ...answers].map((text) => `On "${each.title}": ${text}`);
    }),
  );
}

function wordsOn({ parentId, pinned: { brief, plan, preview }, guidance }: Node): string[] {
  // The root's brief is the goal, which every agent has.
  const edits = [parentId === null ? undefined : brief, plan, preview];
  return [...edits.filter((text) => text !== undefined), ...guidance];
}

function sharingRoom(texts: string[]): string[] {
  return texts.map((text) => clip(text, Math.ceil(DIGESTS_LENGTH / texts.length)));
}

/** What a reviewer needs in order to judge as the lead would. */
export function leadKnowledge(run: Run, node: Node): Task<'review'>['leadKnew'] {
  const [, ...leads] = lineageOf(run, node);
  const planners = [node, ...leads.slice(0, 1)];
  return {
    risks: planners.flatMap((planner) => findingsOf(run, planner)),
    fromPerson: sharingRoom(leads.flatMap(wordsOn)),
  };
}

/** Over all its versions: the finding that ended a plan is the reason for the next. */
export function findingsOf(run: Run, node: Node): ProbedRisk[] {
  const versions = [...run.retired.filter(({ id }) => id === node.id), node];
  const latest = new Map<string, Finding>();
  for (const { plan, findings } of versions) {
    plan?.risks.forEach(({ description }, index) => {
      if (findings[index]) latest.set(description, findings[index]);
    });
  }
  return [...latest]
    .slice(-MAX_FINDINGS)
    .map(([description, finding]) => ({ description, finding }));
}

function upstreamOf(run: Run, node: Node): string[] {
  const lead = leadOf(run, node);
  const seams = lead && seamsOf(run, lead);
  return [...(seams && seams.id !== node.id ? [seams.id] : []), ...waitsFor(node)];
}

function near(run: Run, lead: Node, node: Node): string[] {
  const from = Math.max(0, lead.children.indexOf(node.id) - MAX_NEIGHBOURS / 2);
  return lead.children
    .slice(from, from + MAX_NEIGHBOURS + 1)
    .filter((id) => id !== node.id && !isSeams(id))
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
  // What was granted to one task says nothing of another's paths.
  const answers = node.settled
    .filter(({ question }) => question.paths.length === 0)
    .map(settledText);
  return [...skipped, node.plan?.summary, report?.summary, ...answers, report?.notes]
    .filter(Boolean)
    .join('\n');
}
