import type { Priority } from '@echelon/domain';
import { Column, Entity, PrimaryColumn } from 'typeorm';

@Entity('priorities')
export class PriorityRow {
  @PrimaryColumn('text') id!: string;
  /** From 0, the highest. */
  @Column('int') rank!: number;
  @Column('json') priority!: Priority;
}
