// What processes have used, from /proc.
import { readFileSync } from 'node:fs';

const TICKS_PER_SECOND = 100;

/** Empty for a process that has ended meanwhile. */
function read(pid, file) {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return '';
  }
}

const megabytes = (text, field) =>
  Number(new RegExp(`^${field}:\\s+(\\d+)`, 'm').exec(text)?.[1] ?? 0) / 1024;

export const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);

export const childrenOf = (pid) => read(pid, `task/${pid}/children`).split(' ').filter(Boolean);

export const familyOf = (pid) => [pid, ...childrenOf(pid)];

/** Its own seconds, and those of the children that it has waited for. */
export function cpuOf(pid) {
  const fields = read(pid, 'stat').split(') ').at(-1).split(' ').slice(11, 15).map(Number);
  const [own, children] = [fields.slice(0, 2), fields.slice(2)].map(sum);
  return { own: own / TICKS_PER_SECOND, children: children / TICKS_PER_SECOND };
}

export const peakMegabytes = (pid) => megabytes(read(pid, 'status'), 'VmHWM');

/** What it adds to its parent's, which holds the same program. */
export const privateMegabytes = (pid) => megabytes(read(pid, 'status'), 'RssAnon');

/** Memory that several processes share is counted once. */
export const familyMegabytes = (pid) =>
  sum(familyOf(pid).map((each) => megabytes(read(each, 'smaps_rollup'), 'Pss')));
