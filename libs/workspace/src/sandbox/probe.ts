import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { CommandResult } from '../types';
import type { Access } from './policy';
import { withTempFolder } from './scratch';
import type { Limits } from './supervise';

const CANARY = 'a file outside the workspace';

/** Runs a command that reaches out of its folder. Says what went wrong, or null if it was held. */
export function probeConfinement(
  run: (command: string, options: Access & Limits) => Promise<CommandResult>,
): Promise<string | null> {
  return withTempFolder(async (outside) => {
    const dir = join(outside, 'workspace');
    await mkdir(dir);
    await writeFile(join(outside, 'canary'), CANARY);
    const { output, timedOut } = await run('touch inside; cat ../canary; touch ../escaped', {
      dir,
      readable: [],
      writable: true,
      timeoutMs: 30_000,
      maxOutputBytes: 1000,
      signal: new AbortController().signal,
    });

    if (timedOut) return 'a test command hung';
    if (!existsSync(join(dir, 'inside'))) return output.trim() || 'a test command did not run';
    if (output.includes(CANARY)) return 'a test command could read outside its folder';
    if (existsSync(join(outside, 'escaped'))) return 'a test command wrote outside its folder';
    return null;
  }).catch((error: Error) => error.message);
}
