import type { ModelLimit, Usage } from '@echelon/domain';
import { Column, Entity, Index, PrimaryColumn } from 'typeorm';
import { ofRun } from '../database/of-run';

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

/** A row exists only from a model's 429 until its limit is lifted. */
@Entity('model_limits')
export class ModelLimitRow {
  @PrimaryColumn('text') model!: string;
  @Column('json') state!: ModelLimit;
}
