import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Tokens1799107200500 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE tokens (
        id uuid PRIMARY KEY,
        name text NOT NULL,
        scope text NOT NULL,
        hash text NOT NULL CONSTRAINT tokens_hash UNIQUE,
        created_at timestamptz NOT NULL DEFAULT now(),
        created_by text NOT NULL,
        revoked_at timestamptz,
        revoked_by text
      );
      CREATE UNIQUE INDEX tokens_live_name ON tokens (name) WHERE revoked_at IS NULL;

      CREATE TABLE sign_ins (
        hash text PRIMARY KEY,
        stage text NOT NULL,
        token_id uuid CONSTRAINT sign_ins_token REFERENCES tokens ON DELETE CASCADE,
        expires_at timestamptz NOT NULL
      );
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE sign_ins, tokens');
  }
}
