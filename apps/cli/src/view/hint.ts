// Commands that are printed for a person to type. They must work as printed, from any folder.
import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { shortId } from '@echelon/domain';
import which from 'which';
import { ENTRY } from '../installation';
import { plain } from './text';

/** An echelon command with these arguments. */
export type Hint = (...args: string[]) => string;

export function hintFor(dataDirFlag: string | undefined): Hint {
  const self = isOnPath() ? ['echelon'] : ['node', ENTRY];
  const dataDir = dataDirFlag === undefined ? [] : ['--data-dir', resolve(dataDirFlag)];
  // A run's id always comes straight after the command.
  return (...args) =>
    shellLine(...self, ...args.map((arg, at) => (at === 1 ? shortId(arg) : arg)), ...dataDir);
}

export function commands(heading: string, lines: string[]): string {
  return [heading, ...lines.map((line) => `  ${line}`)].join('\n');
}

export function shellLine(...words: string[]): string {
  const quote = (word: string): string =>
    /^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
  return words.map((word) => quote(plain(word))).join(' ');
}

function isOnPath(): boolean {
  const found = which.sync('echelon', { nothrow: true });
  // npm and npx lend their own folders to PATH, which the person's shell will not have.
  return found !== null && !found.includes('/node_modules/.bin/') && realpathSync(found) === ENTRY;
}
