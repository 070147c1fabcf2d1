import type { Scope } from '@echelon/domain';
import { Column, Entity, ForeignKey, Index, PrimaryColumn, Unique } from 'typeorm';

/** A revoked one stays, as the record of who once had its name. */
@Entity('tokens')
@Unique('tokens_hash', ['hash'])
@Index('tokens_live_name', ['name'], { unique: true, where: 'revoked_at IS NULL' })
export class TokenRow {
  @PrimaryColumn('uuid') id!: string;
  @Column('text') name!: string;
  @Column('text') scope!: Scope;
  @Column('text') hash!: string;
  @Column('timestamptz', { name: 'created_at', default: () => 'now()' }) createdAt!: Date;
  @Column('text', { name: 'created_by' }) createdBy!: string;
  @Column('timestamptz', { name: 'revoked_at', nullable: true }) revokedAt!: Date | null;
  @Column('text', { name: 'revoked_by', nullable: true }) revokedBy!: string | null;
}

/** It begins as a code, and becomes a session when that is used. */
@Entity('sign_ins')
export class SignInRow {
  @PrimaryColumn('text') hash!: string;
  @Column('text') stage!: 'code' | 'session';
  /** Null for the operator's token. */
  @ForeignKey('tokens', { name: 'sign_ins_token', onDelete: 'CASCADE' })
  @Column('uuid', { name: 'token_id', nullable: true })
  tokenId!: string | null;
  @Column('timestamptz', { name: 'expires_at' }) expiresAt!: Date;
}
