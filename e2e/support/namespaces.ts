// Mounts that only one process sees. They need no privilege, and go with that process.
import { closeSync, openSync, rmSync, statfsSync, writeSync } from 'node:fs';
import { join } from 'node:path';

/** A wrapper that lays an empty disk over each folder, in order, and then drops root again. */
export function withDisks(sizes) {
  const mounts = Object.entries(sizes).map(
    ([dir, size]) => `mkdir -p '${dir}' && mount -t tmpfs -o size=${size},mode=700 tmpfs '${dir}'`,
  );
  const script = [...mounts, 'exec unshare --map-user=1000 --map-group=1000 "$@"'].join(' && ');
  return ['unshare', '--map-root-user', '--mount', 'sh', '-c', script, 'sh'];
}

/** Fills one of a process's own disks, but for `leftBytes`. Returns the function that undoes it. */
export function fill(pid, dir, leftBytes = 0) {
  const path = join(`/proc/${pid}/root`, dir, 'filler');
  const file = openSync(path, 'w');
  const { type, bavail, bsize } = statfsSync(path);
  const TMPFS = 0x01021994;
  try {
    if (type !== TMPFS) throw new Error(`${dir} is on a real disk.`);
    // A write that meets the end of the disk is cut short, and does not fail.
    writeSync(file, Buffer.alloc(bavail * bsize - leftBytes));
  } finally {
    closeSync(file);
  }
  return () => rmSync(path);
}
