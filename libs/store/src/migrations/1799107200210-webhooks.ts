import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Webhooks1799107200210 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE webhooks (
        number bigserial PRIMARY KEY,
        run_id uuid NOT NULL CONSTRAINT webhooks_run REFERENCES runs ON DELETE CASCADE,
        endpoint text NOT NULL,
        id text NOT NULL,
        type text NOT NULL,
        message json NOT NULL,
        created_at timestamptz NOT NULL DEFAULT now(),
        state text NOT NULL DEFAULT 'pending',
        attempts int NOT NULL DEFAULT 0,
        due_at timestamptz,
        error text
      );
      CREATE INDEX webhooks_by_run ON webhooks (run_id);
      CREATE INDEX webhooks_due ON webhooks (due_at) WHERE due_at IS NOT NULL;
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE webhooks');
  }
}
