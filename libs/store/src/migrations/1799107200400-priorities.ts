import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Priorities1799107200400 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE priorities (id text PRIMARY KEY, rank int NOT NULL, priority json NOT NULL)
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE priorities');
  }
}
