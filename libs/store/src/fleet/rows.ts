import type { Defect, Service, Warmth } from '@echelon/domain';
import { Column, Entity, PrimaryColumn } from 'typeorm';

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
