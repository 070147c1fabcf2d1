import type { ObjectStore } from '../../src/types';

const PIECE_BYTES = 4096;

export class MemoryStore implements ObjectStore {
  readonly objects = new Map<string, { record: string; bytes: Buffer }>();
  puts = 0;

  async describe(keys: string[]) {
    const found = new Map<string, unknown>();
    for (const key of keys) {
      const object = this.objects.get(key);
      if (object) found.set(key, JSON.parse(object.record));
    }
    return found;
  }

  async put(key: string, record: unknown, bytes: AsyncIterable<Buffer> | Iterable<Buffer>) {
    this.puts++;
    const chunks: Buffer[] = [];
    for await (const chunk of bytes) chunks.push(chunk);
    if (this.objects.has(key)) return;
    this.objects.set(key, { record: JSON.stringify(record), bytes: Buffer.concat(chunks) });
  }

  async *read(keys: string[]) {
    for (const key of keys) {
      const object = this.objects.get(key);
      if (!object) throw new Error(`No object at ${key}`);
      for (let at = 0; at < object.bytes.length; at += PIECE_BYTES) {
        yield { key, bytes: object.bytes.subarray(at, at + PIECE_BYTES) };
      }
    }
  }
}
