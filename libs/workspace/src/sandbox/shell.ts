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
