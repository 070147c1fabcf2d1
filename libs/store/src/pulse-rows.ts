import { Column, Entity, PrimaryColumn } from 'typeorm';

/** One row: when some gateway was last awake. */
@Entity('pulse')
export class PulseRow {
  @PrimaryColumn('int') id!: number;
  @Column('timestamptz') at!: Date;
}

@Entity('lapses')
export class LapseRow {
  @PrimaryColumn('timestamptz', { name: 'ended_at' }) endedAt!: Date;
  @Column('timestamptz', { name: 'began_at' }) beganAt!: Date;
}
