import type { Launch, Outcome, PlanDraft, Revision, Service, Task } from '@echelon/domain';
import { Column, Entity, ForeignKey, Index, PrimaryColumn } from 'typeorm';
import { ofRun } from '../database/of-run';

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

/** A showcase that was built. */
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
