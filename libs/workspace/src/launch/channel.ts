// What passes between a service and its launcher. Many programs share one IPC channel, so each has
// its own flow control: a reader that stops holds up only its own program, and fills no memory.
import { Duplex } from 'node:stream';
import type { Exit, Program } from './program';

type Flow = { is: 'bytes'; bytes: Buffer | null; waits?: boolean } | { is: 'more' };
export type Order = Flow | { is: 'start'; program: Program } | { is: 'kill' };
export type Report =
  | Flow
  | { is: 'started'; pid?: number }
  | { is: 'exit'; exit: Exit }
  | { is: 'fault'; message: string };
export type Batch<Message> = [programId: number, message: Message][];

const WINDOW_BYTES = 256 * 1024;

/** One program's bytes: what is written at one end is read at the other. */
export class Conduit extends Duplex {
  private sentBytes = 0;
  private goOn?: () => void;
  private isWaitedFor = false;

  constructor(private readonly send: (flow: Flow) => void) {
    super();
  }

  receive(flow: Flow): void {
    if (flow.is === 'more') return this.goOn?.();
    this.isWaitedFor ||= flow.waits === true;
    this.push(flow.bytes);
  }

  override _write(bytes: Buffer, _encoding: string, done: () => void): void {
    this.sentBytes += bytes.length;
    const waits = this.sentBytes >= WINDOW_BYTES;
    this.send({ is: 'bytes', bytes, waits });
    if (!waits) return done();
    this.sentBytes = 0;
    this.goOn = done;
  }

  override _final(done: () => void): void {
    this.send({ is: 'bytes', bytes: null });
    done();
  }

  override _read(): void {
    if (this.isWaitedFor) this.send({ is: 'more' });
    this.isWaitedFor = false;
  }
}

/** Each send wakes the other process, so those of one turn of the event loop go together. */
export function batching<Message>(
  send: (batch: Batch<Message>) => void,
): (programId: number, message: Message) => void {
  const held: Batch<Message> = [];
  return (programId, message) => {
    if (held.push([programId, message]) === 1) setImmediate(() => send(held.splice(0)));
  };
}
