import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Beats1799107200410 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE beats (number int PRIMARY KEY, at timestamptz NOT NULL, report json NOT NULL);

      ALTER TABLE runs ADD is_watched boolean NOT NULL DEFAULT false;
      CREATE INDEX runs_watched ON runs (id) WHERE is_watched;

      ALTER TABLE steps ADD progress_at timestamptz NOT NULL DEFAULT now();
      ALTER TABLE transcripts ADD step_id text, ADD at timestamptz NOT NULL DEFAULT now();
      CREATE INDEX transcripts_by_step ON transcripts (step_id, at);
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      ALTER TABLE transcripts DROP step_id, DROP at;
      ALTER TABLE steps DROP progress_at;
      ALTER TABLE runs DROP is_watched;
      DROP TABLE beats
    `);
  }
}
