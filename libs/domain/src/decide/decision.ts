import type { Account } from '../admission';
import type { Nanos } from '../money';
import type { Standards } from '../question/decide-alone';
import type { EventBody, RunEvent } from '../run/events';
import { apply, type Draft, draftOf } from '../run/evolve';
import { type Attention, isAbout } from '../run/attention';
import { type Lapse, sleptMs } from '../run/lapses';
import type { Node } from '../run/node';
import { nodeOf, type Run } from '../run/state';
import type { Step } from '../step/step';
import type { Task } from '../step/task';

/** What the world says at the moment of an input. */
export interface Facts {
  now: number;
  /** The run's total, from the ledger. */
  spentNanos: Nanos;
  /** What all runs have spent in this UTC day, if that has a ceiling of which the run has yet to be warned. */
  day?: Pick<Account, 'limitNanos' | 'spentNanos'>;
  /** Those since the run's last event. */
  lapses?: Lapse[];
  /** The name of the token behind a person's command. */
  actor?: string;
  /** The list that people keep, highest first. */
  priorities?: readonly { id: string }[];
  /** The least with which code decides alone. Needed only with an assessment. */
  confidence?: number;
}

type Unnamed<Item> = Item extends unknown ? Omit<Item, 'id'> : never;

/** A decision in the making. Each event takes effect at once, so the next rule sees it. */
export class Decision {
  readonly events: RunEvent[] = [];
  readonly tasks: Task[] = [];
  readonly now: number;
  readonly spentNanos: Nanos;
  readonly priorities: readonly { id: string }[];
  readonly day: Facts['day'];
  readonly standards: Standards;
  /** `now` as events have it. Formatting a date costs more than applying most of them. */
  readonly at: string;
  private readonly draft: Draft;
  private actor: string | undefined;

  constructor(run: Run, facts: Facts) {
    this.draft = draftOf(run);
    // Gateways' clocks differ a little, and a run's time never goes back.
    this.now = Math.max(facts.now, run.at);
    this.at = new Date(this.now).toISOString();
    this.spentNanos = facts.spentNanos;
    this.day = facts.day;
    // First, so that no rule sees a clock that ran through a sleep.
    const ms = sleptMs(run, facts.lapses ?? [], this.now);
    if (ms > 0) this.emit({ type: 'run.slept', ms });
    this.actor = facts.actor;
    this.priorities = facts.priorities ?? [];
    const priorityIds = this.priorities.map(({ id }) => id);
    this.standards = { priorityIds, confidence: facts.confidence ?? Infinity };
  }

  get run(): Run {
    return this.draft;
  }

  /** The number that the next event will have, which also makes ids unique within the run. */
  get nextSeq(): number {
    return this.draft.seq + 1;
  }

  /** Who gave the input, for a message. */
  get person(): string {
    return this.actor ?? 'a person';
  }

  node(id: string): Node {
    return nodeOf(this.draft, id);
  }

  emit(body: EventBody): void {
    const { nextSeq: seq, at, actor } = this;
    const event = actor ? { seq, at, actor, ...body } : { seq, at, ...body };
    apply(this.draft, event);
    this.events.push(event);
  }

  /** What follows is code's doing, whoever gave the input. */
  takeOver(): void {
    this.actor = undefined;
  }

  pauseForPerson(): void {
    if (this.draft.pause) return;
    this.emit({ type: 'run.paused', cause: 'person', message: `Paused by ${this.person}.` });
  }

  abortSteps(matches: (step: Step) => boolean = () => true): void {
    for (const { id, nodeId } of [...this.draft.steps.values()].filter(matches)) {
      const unknown = { costNanos: 0, tokens: 0, ms: 0 };
      this.emit({ type: 'step.ended', nodeId, stepId: id, outcome: 'aborted', ...unknown });
    }
  }

  raise(item: Unnamed<Attention>): void {
    const attention = { id: `${item.kind}-${this.nextSeq}`, ...item };
    this.emit({ type: 'attention.raised', nodeId: item.nodeId, attention });
  }

  closeAttention(matches: (item: Attention) => boolean = () => true): void {
    for (const { id, nodeId } of [...this.draft.attention.values()].filter(matches)) {
      this.emit({ type: 'attention.closed', nodeId, attentionId: id });
    }
  }

  isRaised(kind: Attention['kind'], nodeId: string): boolean {
    return [...this.draft.attention.values()].some(
      (item) => item.kind === kind && item.nodeId === nodeId,
    );
  }

  isOpen(kind: Step['kind'], nodeId: string): boolean {
    return [...this.draft.steps.values()].some(
      (step) => step.kind === kind && step.nodeId === nodeId,
    );
  }

  /** Drops all that is under way for a node. What concerns the whole run only shows on the root. */
  stopNode(nodeId: string): void {
    this.abortSteps((step) => step.nodeId === nodeId && step.kind !== 'baseline');
    const isRunWide = (item: Attention): boolean =>
      item.kind === 'budget' || isAbout(item, 'baseline') || isAbout(item, 'board');
    this.closeAttention((item) => item.nodeId === nodeId && !isRunWide(item));
  }

  end(body: EventBody & { type: 'run.succeeded' | 'run.failed' | 'run.cancelled' }): void {
    this.abortSteps();
    this.closeAttention(({ kind }) => kind !== 'poll');
    this.emit(body);
  }
}
