import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

/**
 * Tells a process from any other that had or will have its id, by when it started. Null once it
 * has ended, even if its parent has yet to notice.
 */
export function identityOf(pid: number): string | null {
  try {
    const [state, started] = process.platform === 'linux' ? fromProc(pid) : fromPs(pid);
    return /^[ZX]/.test(state) ? null : started;
  } catch {
    return null;
  }
}

function fromProc(pid: number): [state: string, started: string] {
  const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
  // The fields that follow the program's name, which may itself hold spaces and brackets.
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return [fields[0] ?? '', fields[19] ?? ''];
}

function fromPs(pid: number): [state: string, started: string] {
  const line = execFileSync('/bin/ps', ['-o', 'stat=', '-o', 'lstart=', '-p', String(pid)], {
    encoding: 'utf8',
    env: { LC_ALL: 'C', TZ: 'UTC' },
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const [state = '', ...started] = line.trim().split(/\s+/);
  return [state, started.join(' ')];
}
