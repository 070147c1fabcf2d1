import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { PROJECT_FILE, starterFile } from '@echelon/domain';
import { SetupError } from '@echelon/settings';
import { findLocalStart, RepositoryError } from '@echelon/workspace';
import { EXIT, type ExitCode } from '../exit';
import { print } from '../view/output';
import { plain } from '../view/text';

export async function init(flags: { repo: string }): Promise<ExitCode> {
  const { repository } = await findLocalStart(resolve(flags.repo)).catch((error: unknown) => {
    throw error instanceof RepositoryError ? new SetupError(error.message) : error;
  });
  const { top } = repository;
  const files = new Set(
    readdirSync(top, { withFileTypes: true }).flatMap((entry) =>
      entry.isFile() ? entry.name : [],
    ),
  );
  const text = starterFile((name) =>
    files.has(name) ? new TextDecoder().decode(readFileSync(join(top, name))) : null,
  );

  const path = join(top, PROJECT_FILE);
  try {
    writeFileSync(path, text, { flag: 'wx' });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
    throw new SetupError(
      `${path} exists already, and was left as it is. Edit it, or remove it first.`,
    );
  }
  print(`Wrote ${plain(path)}. Check it and commit it: runs read only the committed file.`);
  return EXIT.ok;
}
