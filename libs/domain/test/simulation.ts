// Random workers and a random person around the pure domain. Changes are real deltas on a model of
// the files, so they conflict exactly when git's would.
import { keyOf, planSchema } from '../src';
import { asked, child, commitOf, Driver, STREAM, success, SURE } from './driver';

export class Simulation {
  /** By id: who made it, and the old and new content of the one path that it changes. */
  changes = new Map();
  /** The gates that workers saw pass, and the approvals that were given. */
  passes = [];
  ended = [];
  /** Once calm, all work succeeds and the person lets it through. */
  isCalm = false;

  /** `random` gives numbers from 0 to 1. */
  constructor(random, input = {}) {
    this.random = random;
    this.driver = new Driver({
      maxDepth: this.pick([1, 2, 3, 3]),
      maxNodes: this.pick([4, 12, 40, 40]),
      maxConcurrency: this.pick([1, 2, 16]),
      maxAttempts: this.pick([1, 2]),
      maxDeriskRounds: this.pick([0, 1, 3]),
      previews: this.chance(0.3),
      interactive: this.chance(0.2),
      approvePlan: this.chance(0.2),
      approvalPolicy: this.chance(0.5) ? 'Ask me.' : null,
      budgetUsd: null,
      project: this.chance(0.3) ? { setup: ['install'], checks: ['suite'] } : {},
      ...input,
    });
  }

  get run() {
    return this.driver.run;
  }

  chance(share) {
    return this.random() < share;
  }

  mischance(share) {
    return !this.isCalm && this.chance(share);
  }

  pick(items) {
    return items[Math.floor(this.random() * items.length)];
  }

  some(items, share) {
    return items.filter(() => this.chance(share));
  }

  /** Gives the run one input. */
  move() {
    const { driver, run } = this;
    const steps = [...run.steps.values()];
    driver.now += this.pick([0, 10, 2000]);

    if (this.mischance(run.end ? 1 : 0.06)) return this.edit();
    if (run.calls.size > 0 && this.mischance(0.02)) return this.overturn();
    if (this.mischance(0.02)) return driver.send({ type: this.pick(['pause', 'skip-previews']) });
    if (run.pause && (steps.length === 0 || this.chance(0.3)))
      return driver.send({ type: 'resume' });
    if (run.attention.size > 0 && (steps.length === 0 || this.chance(0.2))) return this.answer();

    const repeats = this.mischance(0.1) ? this.some(this.ended.slice(-5), 0.5) : [];
    const batch = new Set([this.pick(steps), ...this.some(steps, 0.15)]);
    const reports = [...batch].filter(Boolean).map(({ id }) => {
      return { stepId: id, outcome: this.work(driver.tasks.get(id)), costNanos: 1, tokens: 1 };
    });
    const result = driver.send({ type: 'reports', reports: [...repeats, ...reports] });
    this.ended.push(...reports.filter(({ stepId }) => !this.run.steps.has(stepId)));
    return result;
  }

  edit() {
    const node = this.pick([...this.run.nodes.values()]);
    const text = `Edit ${this.run.seq}`;
    const bounds = { owns: node.owns, maxChildren: 2, keepable: [] };
    const [field, value] = this.pick([
      ['brief', text],
      ['brief', text],
      ['plan', text],
      ['plan', () => this.plan(bounds)],
      ['preview', text],
      ['preview', null],
      ['finding', text],
    ]);
    return this.driver.edit(node.id, field, typeof value === 'function' ? value() : value);
  }

  overturn() {
    const callId = this.pick([...this.run.calls.keys()]);
    return this.driver.send({ type: 'overturn', callId, answer: this.pick(['allow', 'refuse']) });
  }

  answer() {
    const { id, kind, nodeId, form } = this.pick([...this.run.attention.values()]);
    const approved = !this.mischance(0.25);
    if (kind === 'approval' && approved) {
      const { version } = this.run.nodes.get(nodeId);
      this.passes.push({ kind, nodeId, version, own: this.ownChanges(nodeId) });
    }
    const answer = {
      question: { answer: this.chance(0.5) },
      escalation: { answer: this.pick([...(form?.options ?? []), 'other']) },
      stuck: { action: this.mischance(0.4) ? 'skip' : 'retry' },
      poll: { ratings: [1, 3, 5] },
    }[kind] ?? { approved };
    return this.driver.send({ type: 'answer', attentionId: id, answer });
  }

  /** The changes that stand at and below a node, worked out apart from the product's assembly. */
  ownChanges(nodeId) {
    const node = this.run.nodes.get(nodeId);
    if (node.phase === 'skipped') return [];
    return [...node.children.flatMap((id) => this.ownChanges(id)), node.work?.change].filter(
      Boolean,
    );
  }

  work(task) {
    if (this.mischance(0.05)) {
      return this.pick([
        { type: 'stopped' },
        { type: 'crowded' },
        { type: 'hindered', reason: 'The disk is full.' },
        { type: 'errored', reason: 'The disk is full.' },
        { type: 'failed', reason: 'No valid answer.' },
        { type: 'halted', reason: 'The key is wrong.' },
        { type: 'unavailable', reason: 'Busy.', retryAfterMs: null, progressed: false },
      ]);
    }
    const { head = task.start, draft } = task;
    const { conflict } = this.replay([...(head?.changes ?? []), ...(draft ? [draft] : [])]);
    if (conflict) return { type: 'conflicted', change: conflict, reason: 'It does not apply.' };

    switch (task.kind) {
      case 'refine': {
        const question = {
          question: 'Blue?',
          recommended: 'yes',
          reason: 'Sky.',
          alternatives: [],
        };
        return { ...success(task), questions: this.some([question, question], 0.5) };
      }
      case 'form':
        return { type: 'rendered', forms: [] };
      case 'plan':
        return { type: 'planned', plan: this.plan(task.bounds) };
      case 'replan':
        return this.replan(task);
      case 'decide':
        return { type: 'assessed', assessment: { ...SURE, isReversible: this.chance(0.6) } };
      case 'probe': {
        const impact = this.mischance(0.5) ? 'changes' : 'confirms';
        return { type: 'probed', finding: { impact, report: 'Found.', sources: [] } };
      }
      case 'baseline': {
        const all = [...task.project.setup, ...task.commands];
        const failures = all
          .filter(() => this.mischance(0.4))
          .map((command) => ({
            command,
            isSetup: task.project.setup.includes(command),
            text: 'It failed.',
          }));
        return { ...success(task), failures };
      }
      case 'seams':
      case 'exec':
        return this.execute(task);
      case 'check':
      case 'review':
      case 'showcase':
        return this.judge(task);
      default:
        return success(task);
    }
  }

  plan({ owns: [folder], maxChildren, keepable }) {
    const kept = [];
    for (const { key, dependsOn } of keepable) {
      if (this.chance(0.6) && dependsOn.every((other) => kept.includes(other))) kept.push(key);
    }
    const free = ['a', 'b', 'c', 'd'].filter((key) => !kept.includes(key));
    const keys = this.some(free, kept.length > 0 ? 0.3 : 0.7).slice(0, maxChildren - kept.length);
    if (kept.length + keys.length === 0) keys.push('a');

    const gates = () => ({
      checks: this.chance(0.5) ? ['test'] : [],
      review: this.chance(0.3),
      reviewers: this.some(['security'], 0.15),
      approval: this.chance(0.15),
      ...(this.chance(0.1) && { showcase: { kind: 'terminal', brief: 'Show it.' } }),
    });
    const children = keys.map((key, index) =>
      child(key, {
        kind: this.chance(0.35) ? 'chunk' : 'leaf',
        owns: [this.chance(0.3) ? folder : `${folder}/${this.pick([key, 'shared'])}`],
        dependsOn: this.some([...kept, ...keys.slice(0, index)], 0.35),
        ...gates(),
      }),
    );
    const risks = this.some(['poc', 'research', null], 0.15).map((probe) => ({
      description: `Risk ${this.pick([1, 2])}`,
      probe,
    }));
    const seams = {
      brief: `Seams ${this.pick([1, 2])}`,
      checks: ['build'],
      estimate: child('a').estimate,
    };
    const hasRoom = kept.length + keys.length < maxChildren;
    return planSchema.parse({
      summary: 'The plan.',
      ...(hasRoom && this.chance(0.25) && { seams }),
      children,
      keep: kept,
      risks,
      stream: { ...STREAM, needs: this.pick(['nothing', 'one-owner', 'own-branch']) },
      ...gates(),
    });
  }

  replan(task) {
    const leaves = task.bounds.keepable.filter(({ isLeaf }) => isLeaf).map(({ key }) => key);
    const redo = this.mischance(0.3) ? this.some(leaves, 0.4) : [];
    return this.mischance(0.5)
      ? { ...success(task), decision: 'invalidated', plan: this.plan(task.bounds), redo }
      : { ...success(task), redo };
  }

  execute(task) {
    const { nodeId, version, assignment, start, id } = task;
    const folder = this.pick([assignment.owns[0], ...assignment.granted]);
    const path = `${folder}/${this.pick(['file', keyOf(nodeId)])}`;
    const change = this.mischance(0.05) ? null : id;
    const before = this.replay(start.changes).files.get(path);
    this.changes.set(id, { nodeId, version, path, before });

    if (task.mayAsk && this.mischance(0.2))
      return asked(this.some(['a', 'b', 'shared', 'spare'], 0.25), change);
    const outcome = { ...success(task), change };
    if (!this.mischance(0.15)) return outcome;
    const blocked = { ...outcome.report, status: 'blocked' };
    return {
      ...outcome,
      ...this.pick([{ finished: false }, { outside: ['x'] }, { report: blocked }]),
    };
  }

  judge(task) {
    const { kind, nodeId, version, reviewer = 0 } = task;
    const fix = kind === 'review' && reviewer === 0 && this.mischance(0.15) ? this.fix(task) : null;
    const head = fix ? { changes: [...task.beforeOwn.changes, fix.change] } : task.head;
    const outcome = success({ ...task, head });
    if (fix) Object.assign(outcome, { fix, review: { ...outcome.review, verdict: 'trivial' } });
    if (!this.mischance(0.2)) {
      const own = head.changes.filter((id) =>
        `${this.changes.get(id).nodeId}/`.startsWith(`${nodeId}/`),
      );
      this.passes.push({
        kind: reviewer > 0 ? 'opinion' : kind,
        nodeId,
        version,
        own,
        head: head.changes,
        commit: commitOf(head),
      });
      return outcome;
    }
    if (kind === 'check') return { ...outcome, failure: 'It failed.' };
    if (kind === 'showcase') return { type: 'not-showcased', failure: 'It does not build.' };
    if (this.chance(0.3) && reviewer === 0) {
      return {
        ...outcome,
        findings: [{ id: '1', kind: 'weakened-test', path: 't', line: 1, message: 'Gone.' }],
      };
    }
    const verdict = this.pick(['substantive', 'wrong-approach']);
    return {
      ...outcome,
      fix: null,
      review: { ...outcome.review, verdict, beyondTier: this.chance(0.5) },
    };
  }

  fix({ id, nodeId, version, assignment, beforeOwn }) {
    const path = `${assignment.owns[0]}/file`;
    this.changes.set(id, {
      nodeId,
      version,
      path,
      before: this.replay(beforeOwn.changes).files.get(path),
    });
    return { change: id, outside: [] };
  }

  replay(ids) {
    const files = new Map();
    for (const id of ids) {
      const { path, before } = this.changes.get(id);
      if (files.get(path) !== before) return { files, conflict: id };
      files.set(path, id);
    }
    return { files, conflict: null };
  }
}
