import type { Call, Grade, RunEvent, RunSummary } from '@echelon/domain';
import { Column, Entity, Index, PrimaryColumn } from 'typeorm';
import { ofRun } from '../database/of-run';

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

/** A copy of what its run's events say, for reading across runs. */
@Entity('calls')
@Index('calls_by_kind', ['kind', 'number'])
export class CallRow {
  @PrimaryColumn('uuid', { name: 'run_id' })
  @ofRun('calls_run')
  runId!: string;
  @PrimaryColumn('text') id!: string;
  @Column('bigint', { generated: 'increment' }) number!: number;
  @Column('timestamptz') at!: Date;
  @Column('text') kind!: Call['kind'];
  @Column('text', { nullable: true }) grade!: Grade | null;
  @Column('json') call!: Call;
}
