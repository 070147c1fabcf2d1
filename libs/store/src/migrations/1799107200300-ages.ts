import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Ages1799107200300 implements MigrationInterface {
  // What is stored already counts as new, which errs on the side of keeping it.
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      ALTER TABLE runs
        ADD created_at timestamptz NOT NULL DEFAULT now(),
        ADD changed_at timestamptz NOT NULL DEFAULT now();
      ALTER TABLE packs ADD used_at timestamptz NOT NULL DEFAULT now();
      ALTER TABLE steps ADD ready_at timestamptz NOT NULL DEFAULT now();
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      ALTER TABLE steps DROP ready_at;
      ALTER TABLE packs DROP used_at;
      ALTER TABLE runs DROP created_at, DROP changed_at;
    `);
  }
}
