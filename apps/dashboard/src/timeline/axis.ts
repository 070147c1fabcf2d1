// Time along the page. A person may be away for hours, and steps take seconds, so each long
// stretch with no step at work is drawn short.
import type { Span } from '@echelon/domain';

/** The longest that such a stretch is drawn, as a share of the time at work. */
const IDLE_SHARE = 0.05;
const GROWTH = 1.25;
const ROUND_SECONDS = [0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800];
const HOUR_MS = 3_600_000;

export interface Axis {
  /** From 0 to 1. */
  placeOf: (time: number) => number;
  shortened: { from: number; to: number }[];
  /** At most this many round times, counted from the start. */
  ticks: (most: number) => number[];
}

export function axisOf(spans: Span[], start: number, now: number, isLive: boolean): Axis {
  const idle: { from: number; to: number }[] = [];
  let busyUntil = start;
  for (const span of spans.filter(({ by }) => by !== 'person')) {
    if (span.start > busyUntil) idle.push({ from: busyUntil, to: span.start });
    busyUntil = Math.max(busyUntil, span.end ?? now);
  }
  if (now > busyUntil) idle.push({ from: busyUntil, to: now });

  // A live axis grows by jumps, so that the bars on it keep still in between.
  const settle = (ms: number): number =>
    isLive ? GROWTH ** Math.ceil(Math.log(ms) / Math.log(GROWTH)) : ms;
  const workMs = idle.reduce((rest, { from, to }) => rest - (to - from), now - start);
  const mostMs = settle(Math.max(1000, workMs)) * IDLE_SHARE;
  const shortened = idle.filter(({ from, to }) => to - from > mostMs);

  const drawnMs = (time: number): number =>
    shortened.reduce((ms, { from, to }) => {
      const passed = Math.min(Math.max(time - from, 0), to - from);
      return ms - passed * (1 - mostMs / (to - from));
    }, time - start);
  const lengthMs = settle(Math.max(1000, drawnMs(now)));

  const elapsedAt = (drawn: number): number =>
    shortened.reduce((ms, { from, to }) => {
      const passed = Math.min(Math.max(drawn - drawnMs(from), 0), mostMs);
      return ms + passed * ((to - from) / mostMs - 1);
    }, drawn);

  const ticks = (most: number): number[] => {
    const step = roundUp(lengthMs / most);
    const found = [0];
    for (;;) {
      const aStepOn = elapsedAt(drawnMs(start + found.at(-1)!) + step);
      const next = Math.ceil(Math.round(aStepOn) / step) * step;
      // Its label needs room.
      if (drawnMs(start + next) + step / 2 > lengthMs) return found;
      found.push(next);
    }
  };
  return { shortened, ticks, placeOf: (time) => drawnMs(time) / lengthMs };
}

function roundUp(ms: number): number {
  const round = ROUND_SECONDS.map((seconds) => seconds * 1000).find((step) => step >= ms);
  return round ?? Math.ceil(ms / HOUR_MS) * HOUR_MS;
}
