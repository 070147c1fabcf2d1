import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Pulse1799107200100 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE pulse (id int PRIMARY KEY, at timestamptz NOT NULL);
      INSERT INTO pulse VALUES (1, now());
      CREATE TABLE lapses (ended_at timestamptz PRIMARY KEY, began_at timestamptz NOT NULL);
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE lapses, pulse');
  }
}
