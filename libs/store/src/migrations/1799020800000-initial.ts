import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Initial1799020800000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE runs (
        id uuid PRIMARY KEY,
        number bigserial NOT NULL,
        seq int NOT NULL,
        status text NOT NULL,
        summary json NOT NULL,
        wake_at timestamptz,
        idempotency_key text,
        request_hash text NOT NULL
      );
      CREATE UNIQUE INDEX runs_by_number ON runs (number);
      CREATE UNIQUE INDEX runs_by_idempotency_key ON runs (idempotency_key);
      CREATE INDEX runs_by_status ON runs (status, number);
      CREATE INDEX runs_to_wake ON runs (wake_at) WHERE wake_at IS NOT NULL;

      CREATE TABLE events (
        run_id uuid CONSTRAINT events_run REFERENCES runs ON DELETE CASCADE,
        seq int,
        event json NOT NULL,
        PRIMARY KEY (run_id, seq)
      );

      CREATE TABLE steps (
        id text PRIMARY KEY,
        run_id uuid NOT NULL CONSTRAINT steps_run REFERENCES runs ON DELETE CASCADE,
        service text NOT NULL,
        tier text,
        state text NOT NULL DEFAULT 'open',
        task json,
        outcome json,
        draft json,
        epoch int NOT NULL DEFAULT 0,
        lease_until timestamptz,
        job_id text NOT NULL,
        sweep_at timestamptz NOT NULL
      );
      CREATE INDEX steps_by_run ON steps (run_id);
      CREATE INDEX steps_unclosed ON steps (run_id) WHERE state <> 'closed';

      CREATE TABLE budgets (
        run_id uuid PRIMARY KEY CONSTRAINT budgets_run REFERENCES runs ON DELETE CASCADE,
        limit_nanos bigint,
        spent_nanos bigint NOT NULL DEFAULT 0,
        unconfirmed_nanos bigint NOT NULL DEFAULT 0,
        reserved_nanos bigint NOT NULL DEFAULT 0,
        paused boolean NOT NULL DEFAULT false
      );

      CREATE TABLE ceilings (period text PRIMARY KEY, limit_nanos bigint NOT NULL);

      CREATE TABLE ledger (
        id uuid PRIMARY KEY,
        run_id uuid NOT NULL,
        step_id text NOT NULL,
        epoch int NOT NULL,
        model text NOT NULL,
        state text NOT NULL DEFAULT 'reserved',
        nanos bigint NOT NULL,
        tokens bigint NOT NULL DEFAULT 0,
        usage json,
        at timestamptz NOT NULL DEFAULT now()
      );
      CREATE INDEX ledger_by_step ON ledger (step_id);
      CREATE INDEX ledger_by_time ON ledger (at);
      CREATE INDEX ledger_reserved ON ledger (id) WHERE state = 'reserved';

      CREATE TABLE transcripts (
        run_id uuid CONSTRAINT transcripts_run REFERENCES runs ON DELETE CASCADE,
        conversation text,
        position int,
        entry json NOT NULL,
        turns int NOT NULL,
        number bigserial NOT NULL,
        PRIMARY KEY (run_id, conversation, position)
      );

      CREATE TABLE logs (
        step_id text PRIMARY KEY CONSTRAINT logs_step REFERENCES steps ON DELETE CASCADE,
        bytes bytea NOT NULL
      );

      CREATE TABLE showcases (
        step_id text PRIMARY KEY CONSTRAINT showcases_step REFERENCES steps ON DELETE CASCADE,
        revision json NOT NULL,
        launch json
      );

      CREATE TABLE artifacts (
        step_id text CONSTRAINT artifacts_showcase REFERENCES showcases ON DELETE CASCADE,
        path text,
        bytes bytea NOT NULL,
        PRIMARY KEY (step_id, path)
      );

      CREATE TABLE packs (key text PRIMARY KEY, record json NOT NULL);

      CREATE TABLE pack_pieces (
        key text CONSTRAINT pack_pieces_pack REFERENCES packs ON DELETE CASCADE,
        position int,
        bytes bytea NOT NULL,
        PRIMARY KEY (key, position)
      );
      -- Git has compressed them already.
      ALTER TABLE pack_pieces ALTER bytes SET STORAGE EXTERNAL;

      CREATE TABLE workers (
        id text PRIMARY KEY,
        service text NOT NULL,
        tiers json NOT NULL,
        problems json NOT NULL,
        expires_at timestamptz NOT NULL
      );
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      DROP TABLE artifacts, showcases;
      DROP TABLE workers, pack_pieces, packs, logs, transcripts, ledger, ceilings, budgets, steps,
        events, runs
    `);
  }
}
