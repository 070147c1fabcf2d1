// The log of a step that runs checks: an entry for each command.

export function logEntry(command: string, output: string, ending: string): string {
  return `$ ${command}\n${output.trimEnd()}\n[${ending}]\n`;
}

/** The entry of a command's last run, or the whole log if it has none. */
export function lastEntryOf(log: string, command: string): string {
  const start = `\n${log}`.lastIndexOf(`\n$ ${command}\n`);
  if (start === -1) return log;
  const rest = log.slice(start);
  return /^[^]*?\n\[(exited with code|was stopped after|was killed).*\]\n/.exec(rest)?.[0] ?? rest;
}
