import { EVERYTHING } from '../plan/ownership';
import type { Step } from '../step/step';
import { clip } from '../text';
import type { NodeChange, RunEvent } from './events';
import {
  type Attention,
  clocksAt,
  type Node,
  nodeOf,
  type NodeSpec,
  ROOT,
  type Run,
} from './state';

/** A private copy of a run, which events are applied to in place. Nodes are replaced, never changed. */
export interface Draft extends Run {
  nodes: Map<string, Node>;
  steps: Map<string, Step>;
  attention: Map<string, Attention>;
}

/** The run after these events. `run` itself is left as it was, and is null before the first. */
export function evolve(run: Run | null, events: readonly RunEvent[]): Run {
  if (run && events.length === 0) return run;
  const draft = run ? draftOf(run) : begin(events[0]);
  for (const event of run ? events : events.slice(1)) apply(draft, event);
  return draft;
}

export function draftOf(run: Run): Draft {
  return {
    ...run,
    nodes: new Map(run.nodes),
    steps: new Map(run.steps),
    attention: new Map(run.attention),
  };
}

export function apply(run: Draft, event: RunEvent): void {
  if (event.seq !== run.seq + 1) {
    throw new Error(`Run ${run.id} is at event ${run.seq}, so event ${event.seq} cannot follow.`);
  }
  const at = Date.parse(event.at);
  Object.assign(run, clocksAt(run, at), { seq: event.seq, at }, changeToRun(run, event));
  if ('nodeId' in event) applyToNode(run, nodeOf(run, event.nodeId), event);
}

function changeToRun(run: Run, event: RunEvent): Partial<Run> {
  switch (event.type) {
    case 'goal.refined':
      return { goal: event.goal };
    case 'run.paused':
      return { pause: { cause: event.cause, message: event.message } };
    case 'run.resumed':
      return { pause: null };
    case 'run.succeeded': {
      const { branch, commit, diffstat } = event;
      return { pause: null, end: { status: 'succeeded', branch, commit, diffstat } };
    }
    case 'run.failed':
      return { pause: null, end: { status: 'failed', reason: event.reason } };
    case 'run.cancelled':
      return { pause: null, end: { status: 'cancelled' } };
    case 'previews.skipped':
      return { previewsSkipped: true };
    case 'budget.warned':
      return event.limit === 'day' ? {} : { warned: { ...run.warned, [event.limit]: true } };
    case 'budget.changed': {
      const { budget } = event;
      const usd = run.warned.usd && budget.usd === run.budget.usd;
      const minutes = run.warned.minutes && budget.minutes === run.budget.minutes;
      return { budget, warned: { usd, minutes } };
    }
    default:
      return {};
  }
}

function applyToNode(run: Draft, node: Node, event: NodeChange): void {
  switch (event.type) {
    case 'step.opened':
      run.steps.set(event.step.id, event.step);
      return;
    case 'step.delayed': {
      const step = run.steps.get(event.stepId);
      if (step) run.steps.set(step.id, { ...step, delay: event.delay });
      return;
    }
    case 'attention.raised':
      run.attention.set(event.attention.id, event.attention);
      return;
    case 'attention.closed':
      run.attention.delete(event.attentionId);
      return;
    case 'step.ended':
      run.steps.delete(event.stepId);
      break;
    case 'node.planned':
      for (const child of event.children) run.nodes.set(child.id, newNode(run, child, node));
      break;
    default:
  }
  run.nodes.set(node.id, { ...node, ...changeToNode(run, node, event) });
}

function changeToNode(run: Run, node: Node, event: NodeChange): Partial<Node> {
  switch (event.type) {
    case 'goal.refined':
      return { title: event.goal.title, brief: event.goal.brief };
    case 'node.planned': {
      const { plan, checks, reviewTier } = event;
      return { plan, checks, reviewTier, children: event.children.map((child) => child.id) };
    }
    case 'node.narrowed': {
      const { kind, tier, reviewTier } = event;
      return { kind, tier, reviewTier, attemptState: 'to-execute' };
    }
    case 'node.previewed':
      return { preview: event.preview };
    case 'node.probed':
      return { findings: { ...node.findings, [event.risk]: event.finding } };
    case 'node.executed':
      return { work: event.work, attemptState: 'to-gate' };
    case 'gate.passed':
      return { passed: { ...node.passed, [event.gate]: event.commit } };
    case 'attempt.failed':
      return { feedback: event.feedback, attemptState: 'failed' };
    case 'attempt.started':
      return {
        attempt: event.attempt,
        attemptState: 'to-execute',
        passed: {},
        ...(node.feedback?.cause === 'wrong-approach' && {
          work: null,
          conversation: node.conversation + 1,
        }),
      };
    case 'node.done':
      return { phase: 'done' };
    case 'node.stuck':
      return { phase: 'stuck', reason: event.reason };
    case 'node.skipped':
      return { phase: 'skipped', reason: event.reason };
    case 'node.retried':
      return {
        phase: 'active',
        reason: null,
        lastAttempt: node.attempt + run.options.maxAttempts,
        guidance: event.note === null ? node.guidance : [...node.guidance, event.note],
        // A step that broke down left a conversation that would only break down again.
        conversation: node.conversation + (node.attemptState === 'failed' ? 0 : 1),
      };
    case 'step.ended':
      return { spentNanos: node.spentNanos + event.costNanos };
    default:
      return {};
  }
}

function begin(event: RunEvent | undefined): Draft {
  if (event?.type !== 'run.created') throw new Error('A run must begin with run.created.');
  const at = Date.parse(event.at);
  const run: Draft = {
    ...event.run,
    seq: event.seq,
    createdAt: at,
    at,
    goal: null,
    nodes: new Map(),
    steps: new Map(),
    attention: new Map(),
    budget: event.budget,
    warned: { usd: false, minutes: false },
    activeMs: 0,
    waitedMs: 0,
    previewsSkipped: !event.run.options.previews,
    pause: null,
    end: null,
  };
  const root: NodeSpec = {
    id: ROOT,
    kind: 'root',
    tier: run.ladder.roles.planRoot,
    title: clip(run.prompt.replace(/\s+/g, ' '), 80),
    brief: run.prompt,
    owns: [EVERYTHING],
    dependsOn: [],
    after: [],
    checks: [],
    reviewTier: null,
    estimate: null,
  };
  run.nodes.set(ROOT, newNode(run, root, null));
  return run;
}

function newNode(run: Run, spec: NodeSpec, parent: Node | null): Node {
  return {
    ...spec,
    parentId: parent?.id ?? null,
    depth: parent ? parent.depth + 1 : 0,
    version: 1,
    phase: 'active',
    reason: null,
    plan: null,
    children: [],
    findings: {},
    attempt: 1,
    lastAttempt: run.options.maxAttempts,
    conversation: 1,
    attemptState: spec.kind === 'leaf' ? 'to-execute' : 'to-gate',
    work: null,
    passed: {},
    feedback: null,
    guidance: [],
    spentNanos: 0,
  };
}
