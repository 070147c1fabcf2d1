/** A command's result. */
export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

/** Progress, warnings and errors, which stay out of the result. */
export function tell(text: string): void {
  process.stderr.write(`${text}\n`);
}

/** Prints `value` under --json, and otherwise `text`. */
export function printResult({ json }: { json?: boolean }, value: unknown, text: string): void {
  if (json) printJson(value);
  else print(text);
}

export function printJson(value: unknown, indent = 2): void {
  // JSON leaves these as they are, and some terminals obey them.
  const escape = (control: string): string => `\\u00${control.charCodeAt(0).toString(16)}`;
  print(JSON.stringify(value, null, indent).replace(/[\x7f-\x9f]/g, escape));
}
