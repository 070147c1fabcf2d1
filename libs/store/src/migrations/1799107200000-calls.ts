import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Calls1799107200000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE calls (
        run_id uuid CONSTRAINT calls_run REFERENCES runs ON DELETE CASCADE,
        id text,
        number bigserial NOT NULL,
        at timestamptz NOT NULL,
        kind text NOT NULL,
        grade text,
        call json NOT NULL,
        PRIMARY KEY (run_id, id)
      );
      CREATE INDEX calls_by_kind ON calls (kind, number);
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE calls');
  }
}
