import type { ModelLimit } from '@echelon/domain';
import { Column, Entity, PrimaryColumn } from 'typeorm';

/** A row exists only from a model's 429 until its limit is lifted. */
@Entity('model_limits')
export class ModelLimitRow {
  @PrimaryColumn('text') model!: string;
  @Column('json') state!: ModelLimit;
}
