import { posix } from 'node:path';
import { StringDecoder } from 'node:string_decoder';
import type { Diff, Diffstat } from '@echelon/domain';
import { nullIfRefused } from './errors';
import type { Git } from './git';

const MAX_STAT_FILES = 500;
const MAX_HEADER_BYTES = 128;

/** The start of a file. Null for a missing path, a folder, or a link that leads out of the tree. */
export async function readFileAt(
  git: Git,
  commit: string,
  path: string,
  maxBytes: number,
): Promise<string | null> {
  const name = posix.normalize(path);
  if (/^(\/|\.\.?(\/|$))|\0/.test(name)) return null;

  // Before 2.38 a batch can only be lines, so a name with a line break goes by its object's id.
  const object = /[\r\n]/.test(name)
    ? await git.line(['rev-parse', '--verify', `${commit}:${name}`]).catch(nullIfRefused)
    : `${commit}:${name}`;
  if (object === null) return null;

  const chunks: Buffer[] = [];
  let size = 0;
  const input = `${object}\n`;
  for await (const chunk of git.stream(['cat-file', '--batch', '--follow-symlinks'], { input })) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > MAX_HEADER_BYTES + maxBytes) break;
  }
  const output = Buffer.concat(chunks);
  const header = /^[0-9a-f]+ blob (\d+)\n/.exec(output.toString('latin1', 0, MAX_HEADER_BYTES));
  if (!header) return null;
  return textOf(output.subarray(header[0].length), Math.min(Number(header[1]), maxBytes));
}

/** One process prints the counts, an empty record, and then the patch, which is read up to the cap. */
export async function diffCommits(
  git: Git,
  from: string,
  to: string,
  maxBytes: number,
): Promise<Diff> {
  const args = ['diff-tree', '-r', '-z', '--no-renames', '--numstat', '--patch', from, to];
  const stat: Diffstat = { files: [], fileCount: 0, added: 0, removed: 0 };
  const patch: Buffer[] = [];
  let patchBytes = 0;
  let isInPatch = false;
  let rest: Buffer = Buffer.alloc(0);

  for await (const chunk of from === to ? [] : git.stream(args)) {
    rest = Buffer.concat([rest, chunk]);
    while (!isInPatch && rest.includes(0)) {
      const end = rest.indexOf(0);
      if (end === 0) isInPatch = true;
      else count(stat, rest.toString('utf8', 0, end));
      rest = rest.subarray(end + 1);
    }
    if (!isInPatch) continue;
    patch.push(rest);
    patchBytes += rest.length;
    rest = Buffer.alloc(0);
    if (patchBytes > maxBytes) break;
  }
  const truncated = patchBytes > maxBytes;
  return { from, to, patch: textOf(Buffer.concat(patch), maxBytes), truncated, stat };
}

function count(stat: Diffstat, record: string): void {
  const [first = '', second = '', ...path] = record.split('\t');
  const added = first === '-' ? null : Number(first);
  const removed = second === '-' ? null : Number(second);
  if (stat.fileCount++ < MAX_STAT_FILES) stat.files.push({ path: path.join('\t'), added, removed });
  stat.added += added ?? 0;
  stat.removed += removed ?? 0;
}

/** A character that the cap cuts in two is left out. */
function textOf(bytes: Buffer, maxBytes: number): string {
  return new StringDecoder().write(bytes.subarray(0, maxBytes));
}
