import { createHash } from 'node:crypto';
import { existsSync, readFileSync, readlinkSync } from 'node:fs';
import { hostname } from 'node:os';

const BOOT = '/proc/sys/kernel/random/boot_id';

/** Processes that agree on this mean the same by a path. An address cannot tell: it may be a tunnel. */
export function machineId(): string {
  const view = existsSync(BOOT) ? [readFileSync(BOOT), readlinkSync('/proc/self/ns/mnt')] : [];
  return createHash('sha256')
    .update([hostname(), ...view].join())
    .digest('hex')
    .slice(0, 16);
}
