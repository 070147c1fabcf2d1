import { isSeams, publicId, seamsId, seamsOf } from '../plan/seams';
import type { Revision } from '../revision';
import { headOf, ontoFor, resultOf, startOf } from '../run/assembly';
import { gatesOf } from '../run/gates';
import { type Node, tierOf } from '../run/node';
import { nodeOf, ROOT, type Run } from '../run/state';
import { lineageOf } from '../run/tree';
import { actualOf, judgedNodes } from '../score/run-scores';
import { clip } from '../text';
import { assignmentOf, leadKnowledge } from './assignment';
import { planningOf } from './planning';
import type { Step } from './step';
import type { NodeRecord, Task } from './task';

/** Gathers what the worker of a step needs to know. */
export function taskFor(run: Run, step: Step): Task {
  const node = nodeOf(run, step.nodeId);
  const { base, prompt, goal, answers, ladder, refinement, options, project, commands } = run;
  const { kind } = step;
  const common = {
    ...step,
    runId: run.id,
    base,
    prompt,
    project: goal ? { ...project, setup: commands.setup, checks: commands.checks } : project,
    guidance: node.guidance,
    conversation: conversationOf(node, step),
    round: step.attempt,
  };
  if (kind === 'form') return { ...common, kind, questions: refinement.questions };
  if (kind === 'refine') {
    const { round, note } = refinement;
    const maxQuestions = round === 1 ? options.maxQuestions : 0;
    return {
      ...common,
      kind,
      round,
      maxQuestions,
      isInteractive: options.interactive,
      answers,
      note,
    };
  }
  if (!goal) throw new Error(`Step ${step.id} was opened before the goal was refined.`);

  const assigned = (): Omit<Task<'preview'>, 'kind'> => ({
    ...common,
    goal,
    isGoalByPerson: nodeOf(run, ROOT).pinned.brief !== undefined,
    answers,
    assignment: assignmentOf(run, node),
  });
  const beforeOwn = (): Revision => ({
    base,
    changes: [...startOf(run, node), ...resultOf(run, { ...node, work: null })],
  });
  const building = (): Omit<Task<'exec'>, 'kind'> => ({
    ...assigned(),
    start: beforeOwn(),
    draft: node.work?.change ?? null,
    plannerSaid: node.decisions.at(-1) ?? null,
    feedback: node.feedback,
  });
  const judging = (): Omit<Task<'showcase'>, 'kind' | 'request' | 'resources'> => ({
    ...assigned(),
    start: { base, changes: startOf(run, node) },
    head: headOf(run, node),
    report: node.work?.report ?? null,
  });

  switch (kind) {
    case 'plan':
    case 'replan':
      return { ...assigned(), kind, ...planningOf(run, node) };
    case 'preview':
      return { ...assigned(), kind };
    case 'probe': {
      const risk = node.plan?.risks[step.risk ?? -1];
      if (!node.plan || !risk?.probe) throw new Error(`Step ${step.id} has no risk to probe.`);
      const { probe, description: question } = risk;
      return { ...assigned(), kind, probe, question, planSummary: node.plan.summary };
    }
    case 'seams': {
      const lead = nodeOf(run, publicId(node.id));
      const { children: tasks } = assignmentOf(run, lead);
      return {
        ...building(),
        kind,
        lead: { nodeId: lead.id, version: lead.version },
        tasks: tasks.slice(1),
      };
    }
    case 'exec':
      return { ...building(), kind };
    case 'baseline':
      return { ...common, kind, commands: commands.checks, resources: project.resources };
    case 'check': {
      const { checks, resources } = gatesOf(run, node);
      const seams = seamsOf(run, node);
      return {
        ...{ ...common, kind, commands: checks, resources },
        start: { base, changes: startOf(run, node) },
        head: headOf(run, node),
        seams: seams && headOf(run, seams),
      };
    }
    case 'review':
      return {
        ...judging(),
        kind,
        beforeOwn: beforeOwn(),
        onto: ontoFor(run, node),
        feedback: node.feedback,
        concern: gatesOf(run, node).reviewers[(step.reviewer ?? 0) - 1] ?? null,
        isSeamed: !isSeams(node.id) && lineageOf(run, node).some((each) => seamsOf(run, each)),
        leadKnew: leadKnowledge(run, node),
      };
    case 'showcase': {
      const { showcase: request, resources } = gatesOf(run, node);
      if (!request) throw new Error(`Step ${step.id} has no preview to build.`);
      return { ...judging(), kind, request, resources };
    }
    case 'score':
      return { ...common, kind, ladder, nodes: judgedNodes(run).map(recordOf) };
    case 'deliver':
      return {
        ...common,
        kind,
        head: headOf(run, node),
        gated: Object.values(node.passed).flatMap(({ commit }) => commit ?? []),
        repo: run.isLocal ? run.repo : null,
        branch: run.delivery?.branch ?? branchName(goal.title, run.id),
      };
  }
}

// An executor keeps its conversation from one attempt to the next. A judge never does, and a
// planner's lasts as long as the doubts that it was shown.
function conversationOf(node: Node, { kind, attempt, risk, reviewer }: Step): string {
  const lastDoubt = node.doubts.at(-1)?.seq;
  const parts: Partial<Record<Step['kind'], number | string>> = {
    probe: risk,
    plan: lastDoubt,
    replan: lastDoubt,
    review: `${attempt}.${reviewer}`,
    showcase: attempt,
    score: attempt,
  };
  return [node.id, node.version, node.conversation, kind, parts[kind] ?? 0].join(':');
}

/** How the names of a node's conversations begin, those of its seams included. */
export function conversationPrefixes(nodeId: string): string[] {
  return [`${nodeId}:`, `${seamsId(nodeId)}:`];
}

export function readConversationName(name: string): { step: string; version: number } {
  const [, version, , step = ''] = name.split(':');
  return { step, version: Number(version) };
}

function recordOf(node: Node): NodeRecord {
  const { id, kind, title, estimate, version, attempt: attempts, feedback } = node;
  const lastFailure = feedback && clip(feedback.text, 200);
  const brief = clip(node.brief, 300);
  const review = node.verdicts[0]?.review;
  return {
    id,
    kind,
    tier: tierOf(node),
    title,
    brief,
    estimate,
    version,
    attempts,
    actual: actualOf(node),
    origin: node.origin && clip(node.origin.reason, 200),
    lastFailure,
    review: review ? clip(`${review.verdict}: ${review.feedback}`, 400) : null,
  };
}

function branchName(title: string, runId: string): string {
  const letters = title.toLowerCase().normalize('NFKD').replace(/\p{M}/gu, '');
  const words = letters.match(/[a-z0-9]+/g) ?? ['run'];
  return `echelon/${words.slice(0, 6).join('-').slice(0, 48)}-${runId.slice(0, 8)}`;
}
