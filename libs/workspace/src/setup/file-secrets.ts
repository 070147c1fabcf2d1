import { basename } from 'node:path';
import { parseEnv } from 'node:util';
import { type Secret, secretsIn } from '@echelon/domain';

const DOTENV = /(^|\.)env(rc)?($|\.)|\.vars$/;
const JSON_PAIR = /"([^"\\]+)"\s*:\s*("(?:[^"\\\p{Cc}]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*")/gu;
/** As in .npmrc, INI, TOML and YAML. A line of base64 that ends in "=" is not one. */
const SETTING = /^\s*(?:export\s+)?([^\s=]+?)\s*(?:=|:\s)\s*(?!=)(["']?)(\S.*?)\2(?:\s+#.*|\s*)$/;

/** The values in a file of settings, or the lines of a key. */
export function secretsInFile(path: string, bytes: Buffer): Secret[] {
  if (bytes.includes(0)) return [];
  const text = new TextDecoder().decode(bytes).replaceAll('\r\n', '\n');
  const lines = text.split('\n');
  const isDotenv = DOTENV.test(basename(path));

  const pairs: [string, string][] = isDotenv
    ? (Object.entries(parseEnv(text)) as [string, string][])
    : [...text.matchAll(JSON_PAIR)].map(([, key = '', value = '']) => [
        key,
        JSON.parse(value) as string,
      ]);
  // Also in a .env file, for a key that is commented out or that a shell would read differently.
  for (const line of lines) {
    const [, key, , value = ''] = SETTING.exec(line.replace(/^\s*#+/, '')) ?? [];
    if (key === undefined) {
      if (/^\s*[^\s#"[{]\S*\s*$/.test(line)) pairs.push([path, line]);
    } else if (!key.startsWith('"')) pairs.push([key, value]);
  }
  // A key is shown in place of its value, so it must not be able to hold one.
  return pairs.flatMap(([key, value]) =>
    secretsIn(key, value).map((secret) =>
      /^[A-Za-z_]{1,40}$/.test(key) ? secret : { ...secret, name: path },
    ),
  );
}
