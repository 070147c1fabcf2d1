import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Downtime1799107200301 implements MigrationInterface {
  // A pulse that this very upgrade made is dated back, so that no run pays for the time until now.
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(
      'UPDATE pulse SET at = coalesce((SELECT max(at) FROM ledger), at) WHERE at = now()',
    );
  }

  down(): Promise<void> {
    return Promise.resolve();
  }
}
