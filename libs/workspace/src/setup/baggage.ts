import { constants } from 'node:fs';
import { open, realpath } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { PROJECT_FILE, type Secret, secretsIn } from '@echelon/domain';
import { errorCode, nullIfRefused, RepositoryError } from '../git/errors';
import { LocalRepository } from '../git/local-repository';
import { isWithin } from '../real-paths';
import { secretsInFile } from './file-secrets';

/** What a run brings along from the person's machine. It is stored only sealed. */
export interface Baggage {
  files: { path: string; base64: string; isExecutable: boolean }[];
  variables: Record<string, string>;
  secrets: Secret[];
}

export const NO_BAGGAGE: Baggage = { files: [], variables: {}, secrets: [] };

const MAX_FILE_BYTES = 256 * 1024;

export function baggageOf(files: Baggage['files'], variables: Record<string, string>): Baggage {
  const secrets = [
    ...Object.entries(variables).flatMap(([name, value]) => secretsIn(name, value)),
    ...files.flatMap(({ path, base64 }) => secretsInFile(path, Buffer.from(base64, 'base64'))),
  ];
  return { files, variables, secrets };
}

/** Reads ignored files of a local repository. One that does not exist is left out. */
export async function readBroughtFiles(repo: string, paths: string[]): Promise<Baggage['files']> {
  const files: Baggage['files'] = [];
  let repository: LocalRepository | undefined;
  for (const path of paths) {
    const file = await readIgnored((repository ??= await LocalRepository.find(repo)), path);
    if (!file) continue;
    files.push({ path, base64: file.bytes.toString('base64'), isExecutable: file.isExecutable });
  }
  return files;
}

async function readIgnored(
  { git, top }: LocalRepository,
  path: string,
): Promise<{ bytes: Buffer; isExecutable: boolean } | null> {
  const refusal = (problem: string): RepositoryError =>
    new RepositoryError('repo', `${PROJECT_FILE}, bring.files: "${path}" ${problem}.`);
  const unreadable = (error: unknown): never => {
    throw refusal(`cannot be read (${errorCode(error)}). Fix that, or leave it out`);
  };

  const real = await realpath(join(top, path)).catch((error: unknown) =>
    errorCode(error) === 'ENOENT' ? null : unreadable(error),
  );
  if (real === null) return null;
  const target = relative(top, real);
  if (!isWithin(real, top) || /(^|\/)\.git(\/|$)/i.test(target)) {
    throw refusal("leads out of the repository's files. Put a copy there instead of a link");
  }
  for (const name of new Set([path, target])) {
    // With "./" in front, git takes no name for an option or for pathspec magic.
    const asked = ['-C', top, 'check-ignore', '--quiet', `./${name}`];
    if (await git.with({ GIT_LITERAL_PATHSPECS: '0' }).bytes(asked).catch(nullIfRefused)) continue;
    throw refusal(
      'is not ignored by git. Add it to .gitignore, or commit it and leave it out here',
    );
  }

  const flags = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;
  const file = await open(real, flags).catch(unreadable);
  try {
    const stats = await file.stat();
    if (!stats.isFile()) throw refusal('is not a file. Name each file that is needed');
    if (stats.size > MAX_FILE_BYTES) {
      throw refusal(`is over ${MAX_FILE_BYTES / 1024} KB. Have a setup command make it instead`);
    }
    return { bytes: await file.readFile(), isExecutable: (stats.mode & constants.S_IXUSR) !== 0 };
  } finally {
    await file.close();
  }
}
