import { StringDecoder } from 'node:string_decoder';
import type { Mask } from '@echelon/domain';

/** Room for the note that stands in for the middle. */
const NOTE_BYTES = 48;

/** Keeps the start and the end of a stream, in memory that does not grow with it. */
export class CappedOutput {
  private readonly head: Buffer[] = [];
  private tail: Buffer[] = [];
  private tailBytes = 0;
  private totalBytes = 0;

  constructor(private readonly maxBytes: number) {}

  add(chunk: Buffer): void {
    if (this.totalBytes < this.maxBytes) this.head.push(chunk);
    this.totalBytes += chunk.length;
    this.tail.push(chunk);
    this.tailBytes += chunk.length;
    if (this.tailBytes > 2 * this.maxBytes) {
      this.tail = [Buffer.concat(this.tail).subarray(this.tailBytes - this.maxBytes)];
      this.tailBytes = this.maxBytes;
    }
  }

  text(): string {
    const head = Buffer.concat(this.head);
    if (this.totalBytes <= this.maxBytes) return head.toString();

    const half = Math.max(0, Math.floor((this.maxBytes - NOTE_BYTES) / 2));
    // Neither cut may fall inside a character.
    const start = new StringDecoder().write(head.subarray(0, half));
    const tail = Buffer.concat(this.tail).subarray(this.tailBytes - half);
    const end = tail.toString().replace(/^\uFFFD{1,3}/, '');
    return `${start}\n[... ${this.totalBytes - 2 * half} bytes left out ...]\n${end}`;
  }
}

type Output = Pick<CappedOutput, 'add' | 'text'>;

/** Hides secrets on their way in, even those that arrive in pieces. `text` ends the stream. */
export function maskedOutput(output: Output, mask: Mask | undefined): Output {
  if (!mask || mask.reach === 0) return output;
  const decoder = new StringDecoder();
  let pending = '';
  return {
    add(chunk) {
      const { hidden, rest } = mask.hideStart(pending + decoder.write(chunk));
      pending = rest;
      output.add(Buffer.from(hidden));
    },
    text() {
      output.add(Buffer.from(mask.hide(pending + decoder.end())));
      return output.text();
    },
  };
}
