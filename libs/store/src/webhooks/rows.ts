import type { WebhookMessage } from '@echelon/domain';
import { Column, Entity, Index, PrimaryGeneratedColumn } from 'typeorm';
import { ofRun } from '../database/of-run';

/** One message on its way to one endpoint, which it knows by name alone. */
@Entity('webhooks')
@Index('webhooks_by_run', ['runId'])
@Index('webhooks_due', ['dueAt'], { where: 'due_at IS NOT NULL' })
export class WebhookRow {
  @PrimaryGeneratedColumn('increment', { type: 'bigint' }) number!: number;
  @Column('uuid', { name: 'run_id' })
  @ofRun('webhooks_run')
  runId!: string;
  @Column('text') endpoint!: string;
  /** The message's, which all its endpoints share. */
  @Column('text') id!: string;
  @Column('text') type!: WebhookMessage['type'];
  @Column('json') message!: WebhookMessage;
  @Column('timestamptz', { name: 'created_at', default: () => 'now()' }) createdAt!: Date;
  @Column('text', { default: 'pending' }) state!: 'pending' | 'sending' | 'delivered' | 'failed';
  @Column('int', { default: 0 }) attempts!: number;
  /** While it is being sent, the end of its sender's lease. Null once it is delivered or failed. */
  @Column('timestamptz', { name: 'due_at', nullable: true }) dueAt!: Date | null;
  @Column('text', { nullable: true }) error!: string | null;
}
