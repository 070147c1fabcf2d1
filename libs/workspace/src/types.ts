import type { ChangeId } from '@echelon/domain';

/** Where packs and deltas live between machines. Objects never change once they are stored. */
export interface ObjectStore {
  /** The small records of those keys that exist, in one round trip. */
  describe(keys: string[]): Promise<Map<string, unknown>>;
  /** Stores a record and its bytes, all or nothing. Storing a key again changes nothing. */
  put(key: string, record: unknown, bytes: AsyncIterable<Buffer> | Iterable<Buffer>): Promise<void>;
  /** The bytes of these keys, in this order, in bounded pieces. */
  read(keys: string[]): AsyncIterable<{ key: string; bytes: Buffer }>;
}

export interface Capture {
  /** Names a change even when nothing changed, so that it can serve as a checkpoint. */
  id: ChangeId;
  paths: string[];
  /** Changed paths that `keep` turned down. They are not in the change. */
  dropped: string[];
}

export interface CommandResult {
  /** Null if it was killed. */
  exitCode: number | null;
  timedOut: boolean;
  /** Standard output and error as they came. Past the cap, the start and the end. */
  output: string;
  durationMs: number;
}
