import type { BeatReport, Priority } from '@echelon/domain';
import { Column, Entity, PrimaryColumn } from 'typeorm';

@Entity('priorities')
export class PriorityRow {
  @PrimaryColumn('text') id!: string;
  /** From 0, the highest. */
  @Column('int') rank!: number;
  @Column('json') priority!: Priority;
}

@Entity('beats')
export class BeatRow {
  @PrimaryColumn('int') number!: number;
  @Column('timestamptz') at!: Date;
  @Column('json') report!: BeatReport;
}
