import { readdir, readFile, readlink } from 'node:fs/promises';

/** The processes that have `path` in their command line or their working folder. Linux only. */
export async function processesWith(path) {
  const found = [];
  for (const pid of (await readdir('/proc')).filter((name) => /^\d+$/.test(name))) {
    const command = await readFile(`/proc/${pid}/cmdline`, 'utf8').catch(() => '');
    const folder = await readlink(`/proc/${pid}/cwd`).catch(() => '');
    if (`${command} ${folder}`.includes(path)) {
      found.push({ pid: Number(pid), command: command.replaceAll('\0', ' ').slice(0, 120) });
    }
  }
  return found;
}
