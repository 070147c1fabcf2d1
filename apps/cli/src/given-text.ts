// Text that a person gives as an argument, in a file or on standard input.
import { once } from 'node:events';
import { createReadStream } from 'node:fs';
import type { Readable } from 'node:stream';
import { messageOf } from '@echelon/domain';
import { SetupError } from '@echelon/settings';

const PIPE_PATIENCE_S = 3;
const MAX_BYTES = 1_000_000;

/** Windows tools save UTF-16 with a byte-order mark. The decoder drops the mark. */
export function cleanText(bytes: Uint8Array): string {
  const encoding = bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf-16le' : 'utf-8';
  return new TextDecoder(encoding).decode(bytes).replaceAll('\r\n', '\n');
}

/** Null if none was given. `-` waits for standard input, however long that takes. */
export async function givenText(argument?: string, file?: string): Promise<string | null> {
  if (argument !== undefined && file !== undefined) {
    throw new SetupError('Give the text as an argument or with --file, not both.');
  }
  const source = argument ?? file;
  if (source === undefined && process.stdin.isTTY) return null;
  if (source === undefined) await awaitPipe();
  if (source === undefined || source === '-') return read(process.stdin, 'standard input');
  return file === undefined ? source : read(createReadStream(file), 'the file that --file names');
}

async function read(stream: Readable, name: string): Promise<string> {
  try {
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of stream as AsyncIterable<Buffer>) {
      size += chunk.length;
      if (size > MAX_BYTES) throw new Error('it is over 1 MB. Give a shorter text.');
      chunks.push(chunk);
    }
    const text = cleanText(Buffer.concat(chunks));
    if (text.includes('\0')) throw new Error('it is not text. Save it as UTF-8.');
    return text;
  } catch (error) {
    throw new SetupError(`Cannot read ${name}: ${messageOf(error)}`);
  }
}

/** A script that forgot the text often has a pipe that nobody will write to or close. */
async function awaitPipe(): Promise<void> {
  const signal = AbortSignal.timeout(PIPE_PATIENCE_S * 1000);
  await once(process.stdin, 'readable', { signal }).catch(() => {
    throw new SetupError(
      `No text was given, and none came on standard input in ${PIPE_PATIENCE_S} s. ` +
        'Give it as an argument or with --file, or give - to wait for standard input.',
    );
  });
}
