import type { RunUpdate } from '@echelon/client';
import type { RunView } from '@echelon/domain';
import { createLogUpdate } from 'log-update';
import { alertsIn, changeLines } from './changes';
import { frame } from './frame';
import { block, pageFor } from './page';
import { isTerminal, paintFor } from './text';

const FRAME_MS = 100;

export interface Progress {
  show(update: Pick<RunUpdate, 'view' | 'events'>): void;
  /** A line that stays. */
  note(text: string): void;
  /** Gives up the screen to `work`. Notes wait until it is done. */
  aside<T>(work: () => Promise<T>): Promise<T>;
  close(): void;
}

export function openProgress(stream: NodeJS.WriteStream, start: RunView): Progress {
  // A terminal that has not been told its size says zero.
  return isTerminal(stream) && stream.columns > 0 && stream.rows > 0
    ? liveTree(stream, start)
    : plainLines(stream);
}

function plainLines(stream: NodeJS.WriteStream): Progress {
  let before: RunView | null = null;
  const note = (text: string): void => void stream.write(`${text}\n`);
  return {
    note,
    show({ view, events }) {
      [...alertsIn(events), ...changeLines(before, view)].forEach(note);
      before = view;
    },
    aside: (work) => work(),
    close: () => undefined,
  };
}

/** Draws on a timer, not on each update, so a burst of events costs one frame. */
function liveTree(stream: NodeJS.WriteStream, start: RunView): Progress {
  const screen = createLogUpdate(stream);
  const paint = paintFor(stream);
  let latest = { view: start, at: Date.now() };
  let tick = 0;
  let height = 0;
  let held: string[] | null = null;

  const draw = (): void => {
    if (held) return;
    const { view, at } = latest;
    const sinceMinutes = view.status === 'running' ? (Date.now() - at) / 60_000 : 0;
    const now = { ...view, activeMinutes: view.activeMinutes + sinceMinutes };
    // The last row holds the cursor, and some terminals wrap a line that fills the last column.
    const size = { columns: stream.columns - 1, rows: stream.rows - 1 };
    const lines = frame(now, size, paint, tick++);
    // When a frame grows in the middle, log-update loses its place and overwrites what is above.
    if (lines.length !== height) screen.clear();
    height = lines.length;
    screen(lines.join('\n'));
  };
  const timer = setInterval(draw, FRAME_MS);
  const note = (text: string): void =>
    held
      ? void held.push(text)
      : screen.persist(paint('yellow', block(pageFor(stream), text, '', '  ')));

  return {
    note,
    show({ view, events }) {
      latest = { view, at: Date.now() };
      alertsIn(events).forEach(note);
    },
    async aside(work) {
      const notes: string[] = (held = []);
      screen.clear();
      screen.done();
      try {
        return await work();
      } finally {
        held = null;
        notes.forEach(note);
      }
    },
    close() {
      clearInterval(timer);
      draw();
      screen.done();
    },
  };
}
