/** One word for bash, whatever it holds. */
export function quote(text: string): string {
  return `'${text.replaceAll("'", `'\\''`)}'`;
}

export function exportsOf(variables: Record<string, string>): string[] {
  return Object.entries(variables).map(([name, value]) => `export ${quote(`${name}=${value}`)}`);
}

/** A script that runs these lines and then the command, which is parsed by itself. */
export function after(lines: string[], command: string): string {
  return lines.length === 0 ? command : [...lines, `eval ${quote(command)}`].join('\n');
}

/**
 * Servers such as PostgreSQL refuse to run as root, so root runs the script under another id in a
 * namespace, where it can do no more than before. The IPC namespace takes their shared memory with it
 * when they are killed. It goes around the sandbox, which lets no command make a namespace.
 */
export function fitForServers(script: string): string {
  return `apart=(unshare --user --ipc --map-user=$((UID ? UID : 65534)) --map-group=65534)
    "\${apart[@]}" true 2>/dev/null || apart=(env)
    exec "\${apart[@]}" bash -c ${quote(script)}`;
}
