// Documents are `json`, not `jsonb` or `text`: it keeps key order, NUL and lone surrogates.
import type {
  Defect,
  Launch,
  Outcome,
  PlanDraft,
  Revision,
  RunEvent,
  RunSummary,
  Service,
  Task,
  Usage,
  Warmth,
} from '@echelon/domain';
import { Column, Entity, ForeignKey, Index, PrimaryColumn } from 'typeorm';
import { BeatRow } from './beat-row';
import { CallRow } from './call-row';
import { ModelLimitRow } from './model-limit-row';
import { PriorityRow } from './priority-row';
import { LapseRow, PulseRow } from './pulse-rows';
import { SignInRow, TokenRow } from './token-rows';
import { WebhookRow } from './webhook-row';

const ofRun = (name: string): PropertyDecorator =>
  ForeignKey('runs', { name, onDelete: 'CASCADE' });

/** The row that the coordinator locks. All but its id and request can be rebuilt from the events. */
@Entity('runs')
@Index('runs_by_number', ['number'], { unique: true })
@Index('runs_by_idempotency_key', ['idempotencyKey'], { unique: true })
@Index('runs_by_status', ['status', 'number'])
@Index('runs_to_wake', ['wakeAt'], { where: 'wake_at IS NOT NULL' })
@Index('runs_watched', ['id'], { where: 'is_watched' })
export class RunRow {
  @PrimaryColumn('uuid') id!: string;
  @Column('bigint', { generated: 'increment' }) number!: number;
  @Column('int') seq!: number;
  /** Apart from the summary, which PostgreSQL cannot look into if it holds a NUL. */
  @Column('text') status!: RunSummary['status'];
  @Column('json') summary!: RunSummary;
  @Column('timestamptz', { name: 'wake_at', nullable: true }) wakeAt!: Date | null;
  /** It has a hold or an item of the board's, which must end as soon as its reason does. */
  @Column('boolean', { name: 'is_watched', default: false }) isWatched!: boolean;
  @Column('text', { name: 'idempotency_key', nullable: true }) idempotencyKey!: string | null;
  @Column('text', { name: 'request_hash' }) requestHash!: string;
  @Column('timestamptz', { name: 'created_at', default: () => 'now()' }) createdAt!: Date;
  /** When its last event was written. */
  @Column('timestamptz', { name: 'changed_at', default: () => 'now()' }) changedAt!: Date;
}

@Entity('events')
export class EventRow {
  @ofRun('events_run') @PrimaryColumn('uuid', { name: 'run_id' }) runId!: string;
  @PrimaryColumn('int') seq!: number;
  @Column('json') event!: RunEvent;
}

@Entity('steps')
@Index('steps_by_run', ['runId'])
@Index('steps_unclosed', ['runId'], { where: "state <> 'closed'" })
export class StepRow {
  @PrimaryColumn('text') id!: string;
  @ofRun('steps_run') @Column('uuid', { name: 'run_id' }) runId!: string;
  @Column('text') service!: Service;
  @Column('text', { nullable: true }) tier!: string | null;
  @Column('text', { default: 'open' }) state!: 'open' | 'reported' | 'closed';
  /** Dropped when the step closes, as is `outcome`: the events hold what matters. */
  @Column('json', { nullable: true }) task!: Task | null;
  @Column('json', { nullable: true }) outcome!: Outcome | null;
  /** The children that a planner has named so far. */
  @Column('json', { nullable: true }) draft!: PlanDraft | null;
  /** Raised by each claim. Every write by a holder names it. */
  @Column('int', { default: 0 }) epoch!: number;
  @Column('timestamptz', { name: 'lease_until', nullable: true }) leaseUntil!: Date | null;
  /** Its latest holder. */
  @Column('text', { name: 'worker_id', nullable: true }) workerId!: string | null;
  @Column('text', { name: 'taken_because', nullable: true }) takenBecause!: string | null;
  /** A warmer worker, which may take it from its holder. */
  @Column('text', { name: 'offered_to', nullable: true }) offeredTo!: string | null;
  /** Set while its holder waits for a model that is rate limited. */
  @Column('text', { name: 'waits_because', nullable: true }) waitsBecause!: string | null;
  @Column('text', { name: 'job_id' }) jobId!: string;
  /** Since when it could have been claimed. Ahead, if it was put off. */
  @Column('timestamptz', { name: 'ready_at', default: () => 'now()' }) readyAt!: Date;
  /** The sweep leaves it alone until then. */
  @Column('timestamptz', { name: 'sweep_at' }) sweepAt!: Date;
  /** When it was opened or claimed, or saved a draft. Its turns have times of their own. */
  @Column('timestamptz', { name: 'progress_at', default: () => 'now()' }) progressAt!: Date;
}

/** A run's totals. They are apart from its row so that a model call never waits for a decision. */
@Entity('budgets')
export class BudgetRow {
  @ofRun('budgets_run') @PrimaryColumn('uuid', { name: 'run_id' }) runId!: string;
  @Column('bigint', { name: 'limit_nanos', nullable: true }) limitNanos!: number | null;
  @Column('bigint', { name: 'spent_nanos', default: 0 }) spentNanos!: number;
  @Column('bigint', { name: 'unconfirmed_nanos', default: 0 }) unconfirmedNanos!: number;
  @Column('bigint', { name: 'reserved_nanos', default: 0 }) reservedNanos!: number;
  @Column('boolean', { default: false }) paused!: boolean;
}

/** A row exists only while the operator has set that ceiling. */
@Entity('ceilings')
export class CeilingRow {
  @PrimaryColumn('text') period!: 'day';
  @Column('bigint', { name: 'limit_nanos' }) limitNanos!: number;
}

/** One model call. `nanos` is its reservation until it is settled. */
@Entity('ledger')
@Index('ledger_by_step', ['stepId'])
@Index('ledger_by_time', ['at'])
@Index('ledger_reserved', ['id'], { where: "state = 'reserved'" })
export class LedgerRow {
  @PrimaryColumn('uuid') id!: string;
  @Column('uuid', { name: 'run_id' }) runId!: string;
  @Column('text', { name: 'step_id' }) stepId!: string;
  @Column('int') epoch!: number;
  @Column('text') model!: string;
  @Column('text', { default: 'reserved' }) state!: 'reserved' | 'settled' | 'unconfirmed';
  @Column('bigint') nanos!: number;
  @Column('bigint', { default: 0 }) tokens!: number;
  @Column('json', { nullable: true }) usage!: Usage | null;
  @Column('timestamptz', { default: () => 'now()' }) at!: Date;
}

@Entity('transcripts')
@Index('transcripts_by_step', ['stepId', 'at'])
export class TranscriptRow {
  @ofRun('transcripts_run') @PrimaryColumn('uuid', { name: 'run_id' }) runId!: string;
  @PrimaryColumn('text') conversation!: string;
  @PrimaryColumn('int') position!: number;
  @Column('json') entry!: unknown;
  @Column('int') turns!: number;
  @Column('text', { name: 'step_id', nullable: true }) stepId!: string | null;
  @Column('timestamptz', { default: () => 'now()' }) at!: Date;
  /** Orders entries across conversations. */
  @Column('bigint', { generated: 'increment' }) number!: number;
}

@Entity('logs')
export class LogRow {
  @ForeignKey('steps', { name: 'logs_step', onDelete: 'CASCADE' })
  @PrimaryColumn('text', { name: 'step_id' })
  stepId!: string;
  @Column('bytea') bytes!: Buffer;
}

/** A developer preview that was built. */
@Entity('showcases')
export class ShowcaseRow {
  @ForeignKey('steps', { name: 'showcases_step', onDelete: 'CASCADE' })
  @PrimaryColumn('text', { name: 'step_id' })
  stepId!: string;
  @Column('json') revision!: Revision;
  @Column('json', { nullable: true }) launch!: Launch | null;
}

@Entity('artifacts')
export class ArtifactRow {
  @ForeignKey('showcases', { name: 'artifacts_showcase', onDelete: 'CASCADE' })
  @PrimaryColumn('text', { name: 'step_id' })
  stepId!: string;
  @PrimaryColumn('text') path!: string;
  @Column('bytea') bytes!: Buffer;
}

/** An imported base or a change. Runs share them. */
@Entity('packs')
export class PackRow {
  @PrimaryColumn('text') key!: string;
  @Column('json') record!: unknown;
  /** When it was last stored or, for a base, looked for. Pruning spares it for a while after. */
  @Column('timestamptz', { name: 'used_at', default: () => 'now()' }) usedAt!: Date;
}

@Entity('pack_pieces')
export class PackPieceRow {
  @ForeignKey('packs', { name: 'pack_pieces_pack', onDelete: 'CASCADE' })
  @PrimaryColumn('text')
  key!: string;
  @PrimaryColumn('int') position!: number;
  @Column('bytea') bytes!: Buffer;
}

@Entity('workers')
export class WorkerRow {
  @PrimaryColumn('text') id!: string;
  @Column('text') service!: Service;
  @Column('json') tiers!: string[];
  /** The tiers, and `plain`, that its defects leave it. A claim is held to these. */
  @Column('text', { array: true }) attested!: string[];
  @Column('int') slots!: number;
  @Column('json') defects!: Defect[];
  @Column('json') toolchains!: string[];
  @Column('json') warmth!: Warmth;
  @Column('timestamptz', { name: 'expires_at' }) expiresAt!: Date;
}

export const ENTITIES = [
  RunRow,
  EventRow,
  StepRow,
  CallRow,
  BudgetRow,
  CeilingRow,
  PulseRow,
  LapseRow,
  LedgerRow,
  TranscriptRow,
  LogRow,
  ShowcaseRow,
  ArtifactRow,
  PackRow,
  PackPieceRow,
  ModelLimitRow,
  PriorityRow,
  BeatRow,
  WebhookRow,
  WorkerRow,
  TokenRow,
  SignInRow,
];
