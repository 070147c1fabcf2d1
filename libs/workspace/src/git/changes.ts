// A change is a record of its edits plus its new blobs, so it needs neither the commit that it was
// made on nor the machine that made it. The blobs are packed as gzipped `git fast-import` commands.
// Such packs can be joined end to end, which lets one process load any number of them.
import { createHash } from 'node:crypto';
import { pipeline, Readable, type Transform } from 'node:stream';
import { createGunzip, createGzip } from 'node:zlib';
import type { ChangeId } from '@echelon/domain';
import { LRUCache } from 'lru-cache';
import * as z from 'zod';
import type { ObjectStore } from '../types';
import type { Edit } from './file-tree';
import { isObjectId } from './git-dir';

export interface Change {
  id: ChangeId;
  message: string;
  /** Seconds since the epoch. */
  time: number;
  edits: Edit[];
}

export interface BlobContent {
  size: number;
  bytes: AsyncIterable<Buffer> | Iterable<Buffer>;
}

const version = z.object({
  mode: z.string().regex(/^\d{6}$/),
  blob: z.string().refine(isObjectId),
});
const changeRecord = z.object({
  message: z.string(),
  time: z.int(),
  edits: z.array(z.object({ path: z.string(), old: version.nullable(), new: version.nullable() })),
});

const MAX_CACHED_BYTES = 32 * 1024 * 1024;
const BYTES_PER_EDIT = 400;

const keyOf = (id: ChangeId): string => `change/${id}`;

export class Changes {
  private readonly cached = new LRUCache<ChangeId, Change>({
    maxSize: MAX_CACHED_BYTES,
    sizeCalculation: ({ message, edits }) => message.length + (edits.length + 1) * BYTES_PER_EDIT,
  });

  constructor(private readonly store: ObjectStore) {}

  async add(message: string, edits: Edit[], blobs: AsyncIterable<BlobContent>): Promise<ChangeId> {
    const record = { message: commitMessage(message), time: Math.floor(Date.now() / 1000), edits };
    const id = createHash('sha256').update(JSON.stringify(record)).digest('hex').slice(0, 32);
    await this.store.put(keyOf(id), record, through(blobCommands(blobs), createGzip));
    this.cached.set(id, { id, ...record });
    return id;
  }

  async get(ids: ChangeId[]): Promise<Change[]> {
    const known = new Map(ids.map((id) => [id, this.cached.get(id)]));
    const missing = [...known.keys()].filter((id) => !known.get(id));
    const records = missing.length > 0 ? await this.store.describe(missing.map(keyOf)) : undefined;

    return ids.map((id) => {
      const cached = known.get(id);
      if (cached) return cached;
      const record = records?.get(keyOf(id));
      if (record === undefined) throw new Error(`Change ${id} is not in the store.`);
      const change = { id, ...changeRecord.parse(record) };
      this.cached.set(id, change);
      return change;
    });
  }

  /** The commands that give `git fast-import` the blobs of these changes. */
  async *importCommands(ids: ChangeId[]): AsyncGenerator<Buffer> {
    if (ids.length > 0) yield* through(this.packs(ids), createGunzip);
  }

  private async *packs(ids: ChangeId[]): AsyncGenerator<Buffer> {
    for await (const { bytes } of this.store.read(ids.map(keyOf))) yield bytes;
  }
}

/** Neither git nor PostgreSQL takes a NUL. */
export function commitMessage(text: string): string {
  return `${text.replaceAll('\0', '').toWellFormed().trim() || 'Update files'}\n`;
}

async function* blobCommands(blobs: AsyncIterable<BlobContent>): AsyncGenerator<Buffer> {
  for await (const { size, bytes } of blobs) {
    yield Buffer.from(`blob\ndata ${size}\n`);
    yield* bytes;
    yield Buffer.from('\n');
  }
}

async function* through(
  source: AsyncIterable<Buffer>,
  create: () => Transform,
): AsyncGenerator<Buffer> {
  // A failure on either side destroys the transform, and so reaches the reader.
  yield* pipeline(Readable.from(source), create(), () => undefined) as AsyncIterable<Buffer>;
}
