import { accessSync, constants, mkdirSync } from 'node:fs';
import { messageOf } from '@echelon/domain';
import { SetupError } from '@echelon/settings';

export function prepareDataFolder(dataDir: string): void {
  try {
    mkdirSync(dataDir, { recursive: true, mode: 0o700 });
    accessSync(dataDir, constants.W_OK);
  } catch (error) {
    throw new SetupError(
      `Cannot use ${dataDir} as the data folder (${messageOf(error)}). ` +
        'Give --data-dir a folder that you can write to.',
    );
  }
}
