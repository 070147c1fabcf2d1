import type { BeatReport } from '@echelon/domain';
import { Column, Entity, PrimaryColumn } from 'typeorm';

@Entity('beats')
export class BeatRow {
  @PrimaryColumn('int') number!: number;
  @Column('timestamptz') at!: Date;
  @Column('json') report!: BeatReport;
}
