import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Fleet1799107200200 implements MigrationInterface {
  // An attestation lasts seconds, so there is none to carry over.
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      DELETE FROM workers;
      ALTER TABLE workers
        DROP problems,
        ADD attested text[] NOT NULL,
        ADD slots int NOT NULL,
        ADD defects json NOT NULL,
        ADD toolchains json NOT NULL,
        ADD warmth json NOT NULL;
      ALTER TABLE steps
        ADD worker_id text,
        ADD taken_because text,
        ADD offered_to text,
        ADD waits_because text;
      CREATE TABLE model_limits (model text PRIMARY KEY, state json NOT NULL);
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      DROP TABLE model_limits;
      ALTER TABLE steps DROP worker_id, DROP taken_because, DROP offered_to, DROP waits_because;
      DELETE FROM workers;
      ALTER TABLE workers
        DROP attested, DROP slots, DROP defects, DROP toolchains, DROP warmth,
        ADD problems json NOT NULL;
    `);
  }
}
