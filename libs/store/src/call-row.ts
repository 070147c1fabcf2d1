import type { Call, Grade } from '@echelon/domain';
import { Column, Entity, ForeignKey, Index, PrimaryColumn } from 'typeorm';

/** A copy of what its run's events say, for reading across runs. */
@Entity('calls')
@Index('calls_by_kind', ['kind', 'number'])
export class CallRow {
  @PrimaryColumn('uuid', { name: 'run_id' })
  @ForeignKey('runs', { name: 'calls_run', onDelete: 'CASCADE' })
  runId!: string;
  @PrimaryColumn('text') id!: string;
  @Column('bigint', { generated: 'increment' }) number!: number;
  @Column('timestamptz') at!: Date;
  @Column('text') kind!: Call['kind'];
  @Column('text', { nullable: true }) grade!: Grade | null;
  @Column('json') call!: Call;
}
