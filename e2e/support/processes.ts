import { execFileSync } from 'node:child_process';
import { until } from '@echelon/testing';

function table() {
  const lines = execFileSync('ps', ['-Aww', '-o', 'pid=,ppid=,command='], { encoding: 'utf8' });
  return [...lines.matchAll(/^ *(\d+) +(\d+) (.*)$/gm)].map(([, pid, parent, command]) => ({
    pid: Number(pid),
    parent: Number(parent),
    command,
  }));
}

/** The id of a process that a command started with `exec -a NAME`, if there is one. */
export const named = (name) => table().find(({ command }) => command.startsWith(name))?.pid;

export const whenNamed = (name) => until(() => named(name), `the process ${name}`);

/** Stops a process and all below it, as a sleep would. Returns the function that wakes them. */
export function freeze(root) {
  const frozen = [];
  const signal = (pid, name) => {
    try {
      process.kill(pid, name);
    } catch {
      // It has ended meanwhile.
    }
  };
  for (let level = [root]; level.length > 0;) {
    for (const pid of level) signal(pid, 'SIGSTOP');
    frozen.push(...level);
    const below = table().filter(({ parent }) => level.includes(parent));
    level = below.map(({ pid }) => pid);
  }
  return () => frozen.forEach((pid) => signal(pid, 'SIGCONT'));
}
