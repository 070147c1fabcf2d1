import {
  configSchema,
  createRun,
  decide,
  NO_PROJECT,
  planSchema,
  reviewSchema,
  runInputSchema,
  runStatus,
  viewRun,
} from '../src';

const CONFIG = configSchema.parse({});
export const LADDER = CONFIG.ladder;
export const NO_CEILINGS = { runUsd: null, runMinutes: null };
export const GOAL = {
  title: 'Do it',
  brief: 'Do it well.',
  criteria: ['It is done.'],
  assumptions: [],
};

export const child = (key, more = {}) => ({
  key,
  kind: 'leaf',
  title: `Do ${key}`,
  brief: `Brief of ${key}`,
  owns: [key],
  estimate: { tokens: 1000, costUsd: 1, minutes: 1 },
  ...more,
});

export const plan = (children, more = {}) =>
  planSchema.parse({ summary: 'The plan.', children, ...more });

/** An assessment that lets code answer. */
export const SURE = {
  ...{ answer: 'Blue.', reason: 'It is asked for.', alternatives: ['Red.'], allowsPaths: true },
  ...{ criterion: 1, priority: null, hardGate: null },
  ...{ isReversible: true, concernsOnlyAsker: true, confidence: 0.9 },
};

export const STREAM = {
  ...{ changesManyFiles: false, needs: 'nothing', isLasting: false, expectsQuestions: false },
  ...{ sharedTokens: 50_000, ownTokens: 2000, turns: 10 },
};

export const asked = (paths = [], change = null) => ({
  type: 'asked',
  question: { text: 'Which colour?', options: ['Green.', 'Pink.'], paths },
  change,
});

/** Stands for the commit that a revision assembles to. */
export const commitOf = (revision) => revision.changes.join('+') || 'base';

/** What a worker reports when all goes well. Plans are the caller's to give. */
export function success(task) {
  switch (task.kind) {
    case 'refine':
      return {
        type: 'refined',
        goal: GOAL,
        questions: [],
        commands: { setup: [], checks: [], targets: [] },
      };
    case 'baseline':
      return { type: 'baselined', failures: [], flaky: [] };
    case 'replan':
      return { type: 'replanned', decision: 'reaffirmed', reason: 'It stands.', redo: [] };
    case 'decide':
      return { type: 'assessed', assessment: SURE };
    case 'showcase': {
      const { kind } = task.request;
      const commit = commitOf(task.head);
      const showcase = { kind, stepId: task.id, commit, title: 'Look', instructions: 'Try it.' };
      return { type: 'showcased', showcase };
    }
    case 'score':
      return { type: 'scored', misfits: [] };
    case 'preview':
      return { type: 'previewed', preview: 'It will look fine.' };
    case 'probe':
      return { type: 'probed', finding: { impact: 'confirms', report: 'It works.', sources: [] } };
    case 'seams':
    case 'exec': {
      const report = { status: 'done', summary: `Did ${task.nodeId}`, notes: '' };
      const change = `${task.nodeId}${task.version > 1 ? `@${task.version}` : ''}#${task.attempt}`;
      return { type: 'executed', report, finished: true, change, outside: [] };
    }
    case 'check':
      return { type: 'checked', commit: commitOf(task.head), failure: null, flaky: [] };
    case 'review':
      return {
        type: 'reviewed',
        commit: commitOf(task.head),
        review: reviewSchema.parse({ verdict: 'approve', feedback: 'Good.' }),
        findings: [],
        fix: null,
      };
    case 'deliver': {
      const diffstat = { files: [], fileCount: 0, added: 0, removed: 0 };
      return { type: 'delivered', branch: task.branch, commit: commitOf(task.head), diffstat };
    }
    default:
      throw new Error(`A ${task.kind} step has no usual outcome.`);
  }
}

/** Plays the gateway and the workers around the pure domain. */
export class Driver {
  now = Date.UTC(2027, 0, 1);
  spentNanos = 0;
  day = undefined;
  lapses = [];
  events = [];
  tasks = new Map();

  constructor({ project = {}, id = 'run', repo = '/repo', priorities = [], ...input } = {}) {
    this.priorities = priorities;
    const {
      prompt,
      budgetUsd = 20,
      budgetMinutes = null,
      ...options
    } = runInputSchema.parse({ prompt: 'Do it.', previews: false, ...input });
    const spec = {
      id,
      prompt,
      repo,
      isLocal: true,
      ref: 'main',
      base: 'base',
      notices: [],
      project: { ...NO_PROJECT, ...project },
      options,
      ladder: LADDER,
      scoring: CONFIG.scoring,
    };
    this.take(
      createRun(spec, { usd: budgetUsd, minutes: budgetMinutes }, { now: this.now, priorities }),
    );
  }

  /** A run whose root has been given this plan. */
  static planned(rootPlan, input = {}) {
    const driver = new Driver(input);
    driver.finish('refine root');
    driver.finish('plan root', { type: 'planned', plan: rootPlan });
    return driver;
  }

  take({ run, events, tasks }) {
    this.run = run;
    this.events.push(...events);
    for (const task of tasks) this.tasks.set(task.id, task);
  }

  /** Gives the types of the new events, or the refusal. */
  send(input) {
    const decided = decide(this.run, input, {
      now: this.now,
      spentNanos: this.spentNanos,
      day: this.day,
      lapses: this.lapses,
      priorities: this.priorities,
      confidence: 0.8,
    });
    if ('refused' in decided) return decided;
    this.take(decided);
    return decided.events.map((event) => event.type);
  }

  tick(ms) {
    this.now += ms;
    return this.send({ type: 'reports', reports: [] });
  }

  /** The open steps, each as "kind node". */
  get open() {
    return [...this.run.steps.values()].map((step) => `${step.kind} ${step.nodeId}`);
  }

  get status() {
    return runStatus(this.run);
  }

  get view() {
    return viewRun(this.run, { spentNanos: this.spentNanos, unconfirmedNanos: 0 }, this.now);
  }

  node(id) {
    return this.view.nodes.find((node) => node.id === id);
  }

  task(name) {
    const step = [...this.run.steps.values()][this.open.indexOf(name)];
    if (!step) throw new Error(`"${name}" is not among ${this.open.join(', ')}.`);
    return this.tasks.get(step.id);
  }

  /** Fields that a result leaves out are those of a success. */
  report(task, given = undefined) {
    const isLikeSuccess = ['checked', 'reviewed'].includes(given?.type ?? 'checked');
    const outcome = isLikeSuccess ? { ...success(task), ...given } : given;
    return this.send({
      type: 'reports',
      reports: [{ stepId: task.id, outcome, costNanos: 0, tokens: 0 }],
    });
  }

  finish(name, outcome = undefined) {
    return this.report(this.task(name), outcome);
  }

  /** Lets every step of a node succeed, or with no node, every step of the run. */
  complete(nodeId = undefined) {
    for (let name; (name = this.open.find((open) => !nodeId || open.endsWith(` ${nodeId}`)));)
      this.finish(name);
  }

  answer(answer, kind = undefined) {
    const item = [...this.run.attention.values()].find((open) => (kind ?? open.kind) === open.kind);
    return this.send({ type: 'answer', attentionId: item.id, answer });
  }

  /** Edits the present version. */
  edit(nodeId, field, value, more = {}) {
    const { version } = this.run.nodes.get(nodeId);
    return this.send({ type: 'edit', edit: { nodeId, version, field, value, ...more } });
  }

  setBudget(change) {
    return this.send({
      type: 'budget',
      change,
      committedNanos: this.spentNanos,
      ceilings: NO_CEILINGS,
    });
  }
}
