import { Column, Entity, ForeignKey, PrimaryColumn } from 'typeorm';

/** An imported base or a change. Runs share them. */
@Entity('packs')
export class PackRow {
  @PrimaryColumn('text') key!: string;
  @Column('json') record!: unknown;
  /** When it was last stored or, for a base, looked for. Pruning spares it for a while after. */
  @Column('timestamptz', { name: 'used_at', default: () => 'now()' }) usedAt!: Date;
}

@Entity('pack_pieces')
export class PackPieceRow {
  @ForeignKey('packs', { name: 'pack_pieces_pack', onDelete: 'CASCADE' })
  @PrimaryColumn('text')
  key!: string;
  @PrimaryColumn('int') position!: number;
  @Column('bytea') bytes!: Buffer;
}
