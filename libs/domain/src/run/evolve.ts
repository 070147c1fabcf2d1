import { updateToMeasures, NO_MEASURES } from '../board/measures';
import { pullRequestAfter } from '../github/pull-request';
import { EVERYTHING } from '../plan/ownership';
import { blameFor, penaltiesAfter } from '../score/tally';
import { callsAfter } from '../self-audit/evolve-calls';
import { stationAfter } from '../station/station';
import type { Step } from '../step/step';
import { clip } from '../text';
import type { Attention } from './attention';
import type { NodeEventBody, RunEvent } from './events';
import { updateToNode, newNode } from './evolve-node';
import { updateToRun } from './evolve-run';
import { NO_GATES, type Node, type NodeSpec } from './node';
import { skipsAfter } from './skips';
import { nodeOf, ROOT, type Run } from './state';
import { clocksAt } from './status';
import { leadOf } from './tree';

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
  Object.assign(run, clocksAt(run, at), { seq: event.seq, at });
  Object.assign(run, updateToRun(run, event), { penalties: penaltiesAfter(run.penalties, event) });
  run.skips = skipsAfter(run, event);
  run.calls = callsAfter(run.calls, event);
  run.pullRequest = pullRequestAfter(run, event);
  Object.assign(run, updateToMeasures(run, event));
  if ('nodeId' in event) applyToNode(run, nodeOf(run, event.nodeId), event);
}

function applyToNode(run: Draft, node: Node, event: NodeEventBody): void {
  const update = (target: Node | null, fields: Partial<Node> | null): void => {
    if (target && fields) run.nodes.set(target.id, { ...nodeOf(run, target.id), ...fields });
  };
  update(node, updateToNode(run, node, event));
  const lead = leadOf(run, node);
  if (lead?.staffing)
    update(lead, { station: stationAfter(lead, node, nodeOf(run, node.id), event) });

  switch (event.type) {
    case 'step.opened':
      run.steps.set(event.step.id, event.step);
      break;
    case 'step.delayed': {
      const step = run.steps.get(event.stepId);
      if (step) run.steps.set(step.id, { ...step, delay: event.delay });
      break;
    }
    case 'step.stranded': {
      const step = run.steps.get(event.stepId);
      if (step) run.steps.set(step.id, { ...step, strandedBecause: event.reason });
      break;
    }
    case 'step.ended':
      run.steps.delete(event.stepId);
      break;
    case 'attention.raised':
      run.attention.set(event.attention.id, event.attention);
      break;
    case 'attention.closed':
      run.attention.delete(event.attentionId);
      break;
    case 'attempt.failed':
      update(blameFor(run, node, event.feedback), { broke: true });
      break;
    case 'node.planned':
      for (const child of event.children) {
        const present = run.nodes.get(child.id);
        run.nodes.set(child.id, present ? { ...present, ...child } : newNode(run, child, node));
      }
      break;
    case 'node.removed':
      update(lead, { children: lead?.children.filter((id) => id !== node.id) });
      run.nodes.delete(node.id);
      break;
    default:
  }
}

function begin(event: RunEvent | undefined): Draft {
  if (event?.type !== 'run.created') throw new Error('A run must begin with run.created.');
  const at = Date.parse(event.at);
  const { previews, interactive, approvePlan = interactive } = event.run.options;
  const { project } = event.run;
  const run: Draft = {
    ...event.run,
    // Runs stored by 0.1.0 have no prices.
    ladder: Object.assign({ prices: {} }, event.run.ladder),
    seq: event.seq,
    createdAt: at,
    at,
    refinement: { round: 1, proposal: null, questions: [], forms: null, note: null },
    answers: [],
    goal: null,
    commands: { setup: project.setup ?? [], checks: project.checks ?? [], targets: [] },
    baseline: null,
    excused: [],
    flaky: [],
    replaced: [],
    nodes: new Map(),
    retired: [],
    skips: [],
    steps: new Map(),
    attention: new Map(),
    calls: new Map(),
    budget: event.budget,
    warned: { usd: false, minutes: false },
    activeMs: 0,
    waitedMs: 0,
    previewsSkipped: !previews,
    planApproval: approvePlan ? 'awaited' : 'settled',
    delivery: null,
    partial: null,
    pullRequest: null,
    edits: [],
    penalties: null,
    tierFit: undefined,
    ratings: null,
    measures: NO_MEASURES,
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
    reads: [],
    dependsOn: [],
    after: [],
    covers: [],
    gates: NO_GATES,
    approvalPolicy: run.options.approvalPolicy,
    estimate: null,
  };
  run.nodes.set(ROOT, newNode(run, root, null));
  return run;
}
