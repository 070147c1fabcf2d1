// Reads an untrusted work tree as git would store it. Links are never followed and pipes are never
// waited on. Files are streamed, once to name them and once to store them, so size costs no memory.
import { createHash, type Hash } from 'node:crypto';
import { constants } from 'node:fs';
import { lstat, open, readlink } from 'node:fs/promises';
import type { BlobContent } from '../changes';
import { type Edit, type FileVersion, MODES } from '../file-tree';
import { objectFormatOf, type ObjectFormat } from '../git-dir';
import { displayPath, pathOnDisk, type RawPath } from '../paths';

const CHUNK_BYTES = 1024 * 1024;

/** Null for what git cannot store, such as a socket. */
export async function versionOnDisk(
  dir: string,
  path: RawPath,
  format: ObjectFormat,
): Promise<FileVersion | null> {
  const file = await inspect(pathOnDisk(dir, path));
  if (!file) return null;
  const hash = blobHash(format, file.size);
  for await (const chunk of file.bytes) hash.update(chunk);
  return { mode: file.mode, blob: hash.digest('hex') };
}

/** Throws if a file is no longer what its edit says, so that a torn change is never stored. */
export async function* newBlobs(dir: string, edits: Edit[]): AsyncGenerator<BlobContent> {
  const seen = new Set<string>();
  for (const { path, new: version } of edits) {
    if (!version || seen.has(version.blob)) continue;
    seen.add(version.blob);
    const file = await inspect(pathOnDisk(dir, path));
    if (!file) throw changedMeanwhile(path);
    yield { size: file.size, bytes: verified(file, path, version.blob) };
  }
}

async function* verified(file: BlobContent, path: RawPath, blob: string): AsyncGenerator<Buffer> {
  const hash = blobHash(objectFormatOf(blob), file.size);
  for await (const chunk of file.bytes) {
    hash.update(chunk);
    yield chunk;
  }
  if (hash.digest('hex') !== blob) throw changedMeanwhile(path);
}

async function inspect(path: Buffer): Promise<(BlobContent & { mode: string }) | null> {
  const stats = await lstat(path);
  if (stats.isSymbolicLink()) {
    const target = await readlink(path, 'buffer');
    return { mode: MODES.symlink, size: target.length, bytes: [target] };
  }
  if (!stats.isFile()) return null;
  const mode = stats.mode & constants.S_IXUSR ? MODES.executable : MODES.file;
  return { mode, size: stats.size, bytes: readExactly(path, stats.size) };
}

async function* readExactly(path: Buffer, size: number): AsyncGenerator<Buffer> {
  const file = await open(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    for (let left = size; left > 0;) {
      const { buffer, bytesRead } = await file.read(Buffer.alloc(Math.min(left, CHUNK_BYTES)));
      if (bytesRead === 0) throw changedMeanwhile(path.toString('latin1'));
      left -= bytesRead;
      yield buffer.subarray(0, bytesRead);
    }
  } finally {
    await file.close();
  }
}

function blobHash(format: ObjectFormat, size: number): Hash {
  return createHash(format).update(`blob ${size}\0`);
}

function changedMeanwhile(path: RawPath): Error {
  return new Error(`${displayPath(path)} changed while it was being captured. Nothing was stored.`);
}
