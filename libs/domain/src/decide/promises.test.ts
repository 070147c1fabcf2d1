// Thousands of random runs. Each promise is checked after every input, against what the simulated
// workers saw and by rules that are written here a second time, without the scheduler's shortcuts.
import { expect, it } from '@jest/globals';
import * as fc from 'fast-check';
import { evolve, isAbout, isSeams, isSettled, lineageOf, planExport, waitsFor } from '..';
import { Simulation } from '../../test/simulation';

const RUNS = Number(process.env.SIMULATIONS ?? 2000);
const TROUBLED_MOVES = 120;
const CALM_MOVES = 2000;

function must(holds, what) {
  if (!holds) throw new Error(what);
}

const isSameSet = (a, b) => a.length === b.length && a.toSorted().join() === b.toSorted().join();

/** Every node whose result lies in this one's starting tree. */
function upstreamOf(run, node) {
  const ids = new Set(lineageOf(run, node).flatMap(waitsFor));
  for (const id of ids) for (const next of waitsFor(run.nodes.get(id))) ids.add(next);
  return [...ids].map((id) => run.nodes.get(id));
}

/** A node is done only if each of its gates was seen to pass on its work as that now stands. */
function isGated(simulation) {
  const { run, passes } = simulation;
  for (const node of run.nodes.values()) {
    if (node.phase !== 'done') continue;
    const own = simulation.ownChanges(node.id);
    const head = () => [
      ...upstreamOf(run, node).flatMap(({ id }) => simulation.ownChanges(id)),
      ...own,
    ];
    const passed = (kind) =>
      passes.some(
        (pass) =>
          pass.kind === kind &&
          pass.nodeId === node.id &&
          pass.version === node.version &&
          (kind === 'check' ? isSameSet(pass.head, head()) : isSameSet(pass.own, own)) &&
          (node.id !== 'root' || kind === 'approval' || pass.commit === run.delivery.commit),
      );

    const declared = [node.gates, node.plan?.gates].filter(Boolean);
    const required = {
      check:
        declared.some(({ checks }) => checks.length > 0) ||
        (node.id === 'root' && run.commands.checks.length > 0),
      review:
        node.kind === 'leaf' || node.work?.change || declared.some((gates) => gates.reviewTier),
      showcase: declared.some(({ showcase }) => showcase),
      approval: declared.some(({ approval }) => approval),
    };
    for (const [kind, isRequired] of Object.entries(required)) {
      must(!isRequired || passed(kind), `${node.id} is done without its ${kind}`);
    }
    if (node.id !== 'root') continue;

    const { changes } = run.delivery.revision;
    must(isSameSet(changes, own), 'The delivery is not the work of the tree');
    must(!simulation.replay(changes).conflict, 'The delivery does not apply');
    for (const id of changes) {
      const { nodeId, version } = simulation.changes.get(id);
      const author = run.nodes.get(nodeId);
      must(author?.version === version && author.phase === 'done', `${nodeId} landed ungated`);
    }
  }
}

/** Plans wait for their leads' plans alone, and leaves for probes and dependencies besides. */
function waitsOnlyForDependencies({ run }, opened) {
  if (run.end || run.pause || !run.goal) return;
  const steps = [...run.steps.values()];
  const isBaseKnown =
    run.commands.setup.length + run.commands.checks.length === 0 ||
    (run.baseline !== null &&
      !run.baseline.isStale &&
      ![...run.attention.values()].some((item) => isAbout(item, 'baseline')));
  const isOpenOrFull = (kind, node, most) =>
    steps.some((step) => step.kind === kind && step.nodeId === node.id) ||
    steps.filter((step) => step.kind === kind).length >= most;

  for (const node of run.nodes.values()) {
    const [, ...leads] = lineageOf(run, node);
    const isInPlan = leads.every(
      (lead) => lead.isPlanned && !lead.doubts.some(({ leaf }) => (leaf ?? node.id) === node.id),
    );
    const isFree = () =>
      isInPlan &&
      run.planApproval !== 'awaited' &&
      isBaseKnown &&
      upstreamOf(run, node).every(isSettled) &&
      leads.every(({ plan, findings }) =>
        plan.risks.every(({ probe }, at) => !probe || at in findings),
      );

    if (opened.some(({ kind, nodeId }) => ['seams', 'exec'].includes(kind) && nodeId === node.id)) {
      must(isFree(), `${node.id} executes too early`);
    }
    if (node.phase !== 'active' || !isInPlan) continue;
    if (node.kind !== 'leaf') {
      must(node.isPlanned || isOpenOrFull('plan', node, 16), `${node.id} is not being planned`);
    } else if (isSeams(node.id)) {
      must(
        node.attemptState !== 'to-execute' || !isFree() || isOpenOrFull('seams', node, 16),
        `${node.id} is kept waiting`,
      );
    } else if (node.preview === undefined && !run.previewsSkipped) {
      must(isOpenOrFull('preview', node, 16), `${node.id} is not being previewed`);
    } else if (node.question && isFree()) {
      const isRaised = [...run.attention.values()].some(({ nodeId }) => nodeId === node.id);
      must(isRaised || isOpenOrFull('decide', node, 16), `${node.id} is left with its question`);
    } else if (node.attemptState === 'to-execute' && isFree()) {
      must(isOpenOrFull('exec', node, run.options.maxConcurrency), `${node.id} is kept waiting`);
    }
  }
}

/** Each exported change was reviewed, is checked on a tree that is all there, and applies. */
function exportsOnlyGatedWork(simulation) {
  const { run, passes } = simulation;
  const changes = planExport(run).revision?.changes ?? [];
  must(!simulation.replay(changes).conflict, 'The export does not apply');
  for (const id of changes) {
    const { nodeId } = simulation.changes.get(id);
    const own = passes.filter((pass) => pass.nodeId === nodeId && pass.own.includes(id));
    must(
      own.some(({ kind }) => kind === 'review'),
      `${nodeId} is exported unread`,
    );
    must(
      own.some(({ head }) => head?.every((below) => changes.includes(below))),
      `${nodeId} is exported without what it was built on`,
    );
  }
  if (run.end?.status === 'succeeded') return;
  for (const { id, phase, work } of run.nodes.values()) {
    const isOwed = phase === 'done' && work?.change && !isSeams(id);
    must(!isOwed || changes.includes(work.change), `${id} is done, and not exported`);
  }
}

function neverStalls({ run }) {
  must(run.end || run.pause || run.steps.size + run.attention.size > 0, 'The run has stalled');
  must(run.nodes.size <= run.options.maxNodes, 'The run has too many nodes');
  for (const { kind, nodeId, version } of run.steps.values()) {
    must(
      kind === 'baseline' || run.nodes.get(nodeId)?.version === version,
      `An old version's ${kind} step is open`,
    );
  }
  const items = [...run.attention.values()];
  for (const { id, phase } of run.nodes.values()) {
    const isRaised = items.some(({ kind, nodeId }) => kind === 'stuck' && nodeId === id);
    must(run.end || isRaised === (phase === 'stuck'), `${id} and its stuck item disagree`);
  }
}

/** Only a person's edit, or the plan that it asked for, brings back what a person skipped. */
function keepsSkips(before, events) {
  for (const { type, nodeId } of events) {
    if (type !== 'node.invalidated' && type !== 'node.reopened') continue;
    const node = before.nodes.get(nodeId);
    must(
      !node?.skippedByPerson ||
        events.some(({ ending }) => ending?.by === 'person') ||
        before.nodes.get(node.parentId).origin?.by === 'person',
      `${nodeId} is back, though a person skipped it`,
    );
  }
}

/** Two steps that wrote to one conversation at once would corrupt it. */
function sharesNoConversation({ run, driver }) {
  const names = [...run.steps.keys()].map((id) => driver.tasks.get(id).conversation);
  must(new Set(names).size === names.length, 'Two open steps share a conversation');
}

function simulate(simulation, seen) {
  const { driver } = simulation;
  for (let move = 0; move < TROUBLED_MOVES || !simulation.run.end; move++) {
    must(move < TROUBLED_MOVES + CALM_MOVES, 'The run does not end');
    simulation.isCalm = move >= TROUBLED_MOVES;
    const before = driver.run;
    simulation.move();
    const events = driver.events.slice(before.seq);

    isGated(simulation);
    if (move % 4 === 0 || simulation.run.end) exportsOnlyGatedWork(simulation);
    waitsOnlyForDependencies(
      simulation,
      events.flatMap(({ step }) => step ?? []),
    );
    neverStalls(simulation);
    keepsSkips(before, events);
    sharesNoConversation(simulation);
    for (const { type, outcome, reason } of events) {
      seen.add(outcome ?? type);
      must(!reason?.includes('step failed. It does not apply'), 'A conflict had no owner');
    }
  }
  const folded = evolve(null, JSON.parse(JSON.stringify(driver.events)));
  const view = driver.view;
  driver.run = folded;
  must(JSON.stringify(driver.view) === JSON.stringify(view), 'The log folds to another run');
}

function brief({ seq, type, nodeId, step, outcome, gate, cause, feedback, doubt, attention }) {
  const detail =
    step?.kind ?? outcome ?? gate ?? attention?.kind ?? (feedback ?? doubt)?.cause ?? cause;
  return [seq, type, nodeId, detail].filter(Boolean).join(' ');
}

it('delivers only gated work, waits only for dependencies and never stalls', () => {
  const seen = new Set();
  const unit = fc.integer({ min: 0, max: 2 ** 30 - 1 }).map((value) => value / 2 ** 30);
  fc.assert(
    fc.property(fc.noShrink(fc.noBias(fc.iterator(unit, { minLength: Infinity }))), (numbers) => {
      const simulation = new Simulation(() => numbers.next().value);
      try {
        simulate(simulation, seen);
      } catch (error) {
        throw new Error(
          [error.message, ...simulation.driver.events.slice(-80).map(brief)].join('\n'),
          { cause: error },
        );
      }
    }),
    { seed: 20270104, numRuns: RUNS },
  );

  // The hard cases were really met.
  expect([...seen]).toEqual(
    expect.arrayContaining([
      ...['conflicted', 'aborted', 'node.removed', 'node.narrowed', 'node.reopened'],
      ...[
        'node.delivered',
        'question.escalated',
        'question.settled',
        'paths.revoked',
        'node.fixed',
        'node.rebriefed',
        'baseline.ruled',
        'replan.withdrawn',
        'plan.approved',
        'run.reopened',
        'run.failed',
        'run.succeeded',
      ],
    ]),
  );
});
