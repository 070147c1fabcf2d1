import { parse } from 'yaml';

/** A key with nothing under it, as when its lines are commented out, takes its default. */
export function parseYaml(text: string): unknown {
  return parse(text, (_, value) => value ?? undefined, { logLevel: 'error' });
}
