import { publicationOf } from '../github/publication';
import type { Nanos } from '../money';
import { isSeams, publicId, seamsOf } from '../plan/seams';
import { ownersOf } from '../question/paths';
import { MAX_QUESTIONS } from '../question/schema';
import type { Revision } from '../revision';
import { headOf, ontoFor, resultOf, startOf } from '../run/assembly';
import { gatesOf } from '../run/gates';
import { type Node, tierOf } from '../run/node';
import { nodeOf, ROOT, type Run } from '../run/state';
import { lineageOf } from '../run/tree';
import { actualOf, judgedNodes } from '../score/run-scores';
import { stationConversation, stationId, stationLeadOf } from '../station/station';
import { clip } from '../text';
import { assignmentOf, leadKnowledge } from './assignment';
import { conversationOf } from './conversations';
import { deliveryOf } from './delivery';
import { planningOf } from './planning';
import type { Step } from './step';
import type { Digest, NodeRecord, Task } from './task';

/** Gathers what the worker of a step needs to know. */
export function taskFor(run: Run, step: Step, spentNanos: Nanos): Task {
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
    round: String(step.attempt),
  };
  if (kind === 'form') return { ...common, kind, questions: refinement.questions };
  if (kind === 'refine') {
    const { round, note } = refinement;
    const maxQuestions = round === 1 ? options.maxQuestions : 0;
    return {
      ...common,
      kind,
      round: String(round),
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
  const building = (): Omit<Task<'seams'>, 'kind' | 'lead' | 'tasks'> => ({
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
  const followers = (): Digest[] =>
    assignmentOf(run, nodeOf(run, publicId(node.id))).children.slice(1);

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
      return {
        ...building(),
        kind,
        lead: { nodeId: lead.id, version: lead.version },
        tasks: followers(),
      };
    }
    case 'exec': {
      const { id, attempt, questionsAsked, reply } = node;
      const lead = stationLeadOf(run, node);
      return {
        ...{ ...building(), kind, reply },
        round: [id, attempt, questionsAsked].join(' '),
        mayAsk: questionsAsked < MAX_QUESTIONS,
        scoutTier: lead && ladder.roles.research,
        ...(lead && { station: stationId(lead.id), conversation: stationConversation(run, lead) }),
      };
    }
    case 'decide': {
      if (!node.question) throw new Error(`Step ${step.id} has no question to assess.`);
      const { text, options: answers, paths } = node.question;
      return {
        ...{ ...assigned(), kind, head: headOf(run, node), priority: options.priority },
        question: { text, options: answers, paths },
        owners: ownersOf(run, node, paths).map(({ title }) => title),
      };
    }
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
        followers: isSeams(node.id) ? followers() : [],
        leadKnew: leadKnowledge(run, node),
      };
    case 'showcase': {
      const { showcase: request, resources } = gatesOf(run, node);
      if (!request) throw new Error(`Step ${step.id} has no showcase to build.`);
      return { ...judging(), kind, request, resources };
    }
    case 'score':
      return {
        ...common,
        kind,
        ladder,
        head: headOf(run, node),
        nodes: judgedNodes(run).map(recordOf),
      };
    case 'deliver':
      return { ...common, kind, ...deliveryOf(run, node, goal.title) };
    case 'publish':
      return { ...common, kind, ...publicationOf(run, goal.title, spentNanos) };
  }
}

function recordOf(node: Node): NodeRecord {
  const { id, kind, title, owns, estimate, version, attempt: attempts, feedback } = node;
  const lastFailure = feedback && clip(feedback.text, 200);
  const brief = clip(node.brief, 600);
  const review = node.verdicts[0]?.review;
  return {
    id,
    kind,
    tier: tierOf(node),
    title,
    brief,
    owns,
    estimate,
    version,
    attempts,
    actual: actualOf(node),
    origin: node.origin && clip(node.origin.reason, 200),
    lastFailure,
    review: review ? clip(`${review.verdict}: ${review.feedback}`, 400) : null,
  };
}
