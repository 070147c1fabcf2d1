// What each event changes in the node that it names.
import { NEW_STATION } from '../station/station';
import { updateByQuestion, NO_QUESTION } from '../question/evolve-question';
import { probedAfter } from '../score/tally';
import { isOnTree } from '../step/step';
import type { NodeEventBody } from './events';
import type { Ending, Node, NodePlan, NodeSpec, Progress } from './node';
import type { Run } from './state';

export function newNode(run: Run, spec: NodeSpec, lead: Node | null): Node {
  // A key that comes back after a plan dropped it goes on counting.
  const earlier = run.retired.findLast(({ id }) => id === spec.id);
  return {
    ...spec,
    ...freshProgress(run, spec, (earlier?.version ?? 0) + 1, earlier?.ending ?? null),
    parentId: lead?.id ?? null,
    depth: lead ? lead.depth + 1 : 0,
    plan: null,
    children: [],
    findings: {},
    doubts: [],
    decisions: [],
    rounds: 0,
    lastRound: run.options.maxDeriskRounds,
    pinned: {},
    guidance: [],
    settled: [],
    staffing: null,
    station: NEW_STATION,
    delivery: null,
    spentNanos: 0,
    planningNanos: 0,
    probed: null,
    broke: false,
  };
}

export function updateToNode(run: Run, node: Node, event: NodeEventBody): Partial<Node> | null {
  switch (event.type) {
    case 'goal.refined': {
      const { title, brief } = event.goal;
      return { title, brief, ...(event.byPerson && { pinned: { ...node.pinned, brief } }) };
    }
    case 'node.planned': {
      const { plan } = event;
      const children = event.children.map((child) => child.id);
      return {
        plan,
        children,
        isPlanned: true,
        staffing: null,
        stream: undefined,
        findings: findingsKept(node, plan),
      };
    }
    case 'node.staffed':
      return { staffing: event.staffing, stream: event.stream };
    case 'station.started':
      return { station: { ...node.station, started: event.conversation, outdatedBy: null } };
    case 'node.delivered': {
      const { branch, commit, diffstat, revision } = event;
      return { delivery: { branch, commit, diffstat, revision } };
    }
    case 'node.narrowed':
      return { kind: 'leaf', tier: event.tier, attemptState: 'to-execute' };
    case 'node.previewed':
      return { preview: event.preview };
    case 'node.probed':
      return {
        findings: { ...node.findings, [event.risk]: event.finding },
        probed: probedAfter(node, event),
      };
    case 'node.executed':
      return { work: event.work, attemptState: 'to-gate' };
    case 'node.reviewed':
      return { verdicts: { ...node.verdicts, [event.reviewer]: event.verdict } };
    case 'node.fixed': {
      const report = node.work?.report ?? { status: 'done', summary: event.note, notes: '' };
      return { work: { report, change: event.change }, passed: {} };
    }
    case 'node.rebriefed':
      return { rebrief: { brief: event.brief, tier: event.tier } };
    case 'node.showcased':
      return { showcase: event.showcase };
    case 'gate.passed': {
      const { gate, commit, stepId, note } = event;
      return { passed: { ...node.passed, [gate]: { commit, stepId, note } } };
    }
    case 'attempt.failed':
      return { ...NO_QUESTION, feedback: event.feedback, attemptState: 'failed', isStarted: true };
    case 'attempt.started':
      return {
        attempt: event.attempt,
        attemptState: 'to-execute',
        verdicts: {},
        passed: {},
        ...(node.feedback?.cause === 'wrong-approach' && {
          work: null,
          conversation: node.conversation + 1,
        }),
      };
    case 'node.done':
      return { phase: 'done', isStarted: true };
    case 'node.stuck':
      return { phase: 'stuck', reason: event.reason };
    case 'node.skipped':
      return { phase: 'skipped', reason: event.reason, skippedByPerson: event.byPerson };
    case 'node.retried':
      return retried(run, node, event.note);

    case 'replan.requested':
      return { ...ACTIVE, doubts: [...node.doubts, event.doubt] };
    case 'replan.withdrawn':
      return { doubts: node.doubts.filter(({ seq }) => !event.doubts.includes(seq)) };
    case 'replan.decided':
      return {
        doubts: node.doubts.filter(({ seq }) => !event.doubts.includes(seq)),
        decisions: [...node.decisions, `${event.decision}: ${event.reason}`],
        rounds: node.rounds + Number(event.isRound),
        probed: probedAfter(node, event),
      };
    case 'node.invalidated':
      return {
        ...freshProgress(run, node, node.version + 1, event.ending),
        preview: node.pinned.preview,
        settled: node.settled.filter(({ by }) => by === 'person'),
        ...(event.ending.work === 'amended' && { work: node.work }),
      };
    case 'node.edited':
      return edited(node, event);
    case 'node.reopened':
      return reopened(run, node, event.cause);

    case 'step.opened':
      return isOnTree(event.step.kind) && !node.isStarted ? { isStarted: true } : null;
    case 'attention.raised':
      return event.attention.kind === 'approval' ? { isStarted: true } : null;
    case 'step.ended': {
      const kind = run.steps.get(event.stepId)?.kind;
      // Waiting for GitHub is no part of the work, and must not change its scores.
      if (kind === 'publish') return {};
      const isPlanning = kind !== undefined && !isOnTree(kind);
      const { tokens, nanos, ms } = node.actual;
      return {
        spentNanos: node.spentNanos + event.costNanos,
        planningNanos: node.planningNanos + (isPlanning ? event.costNanos : 0),
        actual: {
          tokens: tokens + event.tokens,
          nanos: nanos + event.costNanos,
          ms: ms + event.ms,
        },
      };
    }
    default:
      return updateByQuestion(node, event);
  }
}

const ACTIVE = { phase: 'active', reason: null, skippedByPerson: false } as const;

function freshProgress(run: Run, spec: NodeSpec, version: number, origin: Ending | null): Progress {
  return {
    ...ACTIVE,
    version,
    origin,
    isPlanned: false,
    preview: undefined,
    attempt: 1,
    lastAttempt: run.options.maxAttempts,
    conversation: 1,
    attemptState: spec.kind === 'leaf' ? 'to-execute' : 'to-gate',
    isStarted: false,
    isReopened: false,
    work: null,
    ...NO_QUESTION,
    questionsAsked: 0,
    rebrief: null,
    verdicts: {},
    passed: {},
    showcase: null,
    feedback: null,
    actual: { tokens: 0, nanos: 0, ms: 0 },
  };
}

/** A risk that a fresh plan words the same way is not probed twice. */
function findingsKept({ plan: before, findings }: Node, plan: NodePlan): Node['findings'] {
  return Object.fromEntries(
    plan.risks.flatMap(({ description }, index) => {
      const earlier = before?.risks.findIndex((risk) => risk.description === description) ?? -1;
      return findings[earlier] ? [[index, findings[earlier]]] : [];
    }),
  );
}

function retried({ options }: Run, node: Node, note: string | null): Partial<Node> {
  const isSpent = node.doubts.length > 0 && node.rounds >= node.lastRound;
  return {
    ...ACTIVE,
    lastAttempt: node.attempt + options.maxAttempts,
    lastRound: isSpent ? node.rounds + Math.max(1, options.maxDeriskRounds) : node.lastRound,
    guidance: note === null ? node.guidance : [...node.guidance, note],
    // A step that broke down left a conversation that would only break down again.
    conversation:
      node.conversation + (node.attemptState === 'failed' && node.doubts.length === 0 ? 0 : 1),
  };
}

function edited(
  node: Node,
  { field, text, risk = 0 }: NodeEventBody & { type: 'node.edited' },
): Partial<Node> {
  if (text === null) return {};
  if (field === 'finding') {
    const finding = { impact: 'changes' as const, report: text, sources: ['The engineer'] };
    return { findings: { ...node.findings, [risk]: finding } };
  }
  const pinned = { ...node.pinned, [field]: text };
  if (field !== 'preview') return field === 'brief' ? { pinned, brief: text } : { pinned };
  // A second request for changes does not undo the first.
  const earlier = node.pinned.preview ? [`Said earlier of its result: ${node.pinned.preview}`] : [];
  return { pinned, preview: text, guidance: [...node.guidance, ...earlier] };
}

function reopened({ options }: Run, node: Node, cause: 'below' | 'upstream'): Partial<Node> {
  // The work is the same, so what was said of it stands. Whether it still passes is open again.
  const { review, preview, approval } = node.passed;
  const kept = {
    ...(review && { review }),
    ...(preview && { preview }),
    ...(approval && { approval }),
  };
  const isLeaf = node.kind === 'leaf';
  // A repair answered a failure on another tree. One that never passed its gates is of no use.
  const dropsWork = cause === 'below' || (!isLeaf && node.attemptState !== 'to-gate');
  return {
    ...ACTIVE,
    ...NO_QUESTION,
    isStarted: false,
    isReopened: node.isReopened || node.isStarted,
    // Stored turns and checkpoints belong to the old tree.
    conversation: node.conversation + 1,
    verdicts: review && !dropsWork ? node.verdicts : {},
    // Its failures were on another tree.
    ...(isLeaf &&
      node.isStarted && {
        lastAttempt: node.attempt + options.maxAttempts - Number(node.attemptState !== 'failed'),
      }),
    ...(dropsWork
      ? { attemptState: 'to-gate', work: null, passed: {}, feedback: null }
      : { passed: kept }),
  };
}
