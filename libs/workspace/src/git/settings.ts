import type { Git } from './git';

/** By key, with section and name in lower case. */
export type GitSettings = ReadonlyMap<string, string>;

/** All of them from one process. The last value of a key counts, and a key with none is true. */
export async function readSettings(git: Git): Promise<GitSettings> {
  const records = (await git.bytes(['config', '--list', '-z'])).toString().split('\0');
  return new Map(
    records.filter(Boolean).map((record) => {
      const [key = '', ...lines] = record.split('\n');
      return [key, lines.length > 0 ? lines.join('\n') : 'true'];
    }),
  );
}

export function isOn(value: string | undefined): boolean {
  return /^(true|yes|on|[1-9]\d*)$/i.test(value ?? '');
}
