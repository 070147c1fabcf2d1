import { resolve } from 'node:path';
import { SetupError } from '@echelon/settings';
import { RepositoryError } from '@echelon/workspace';
import { EXIT, type ExitCode } from '../exit';
import { fetchBranches, hasBranches } from '../remote/fetch-branches';
import { uploadedFrom } from '../remote/uploads';
import { unlessAborted } from '../signals';
import { takeBranch } from '../view/next-steps';
import { print, printJson } from '../view/output';
import { oneLine } from '../view/text';
import { openRun, type RunFlags } from './open-run';

export async function fetch(id: string, flags: RunFlags & { repo?: string }): Promise<ExitCode> {
  const { connection, signal, run } = await openRun(id, flags);
  const { client, dataDir, hint } = connection;
  if (!hasBranches(run)) {
    throw new SetupError(
      `The run has delivered no branch. To see how it stands:\n  ${hint('watch', run.id)}`,
    );
  }
  const path = resolve(flags.repo ?? (await uploadedFrom(dataDir, run.id)) ?? '.');
  const here = await unlessAborted(signal, fetchBranches(client, run, path)).catch(
    (error: unknown) => {
      if (!(error instanceof RepositoryError)) throw error;
      throw new SetupError(`${error.message}\nTo fetch into another repository, give --repo.`);
    },
  );

  if (flags.json) {
    printJson(here);
    return EXIT.ok;
  }
  for (const name of [here.branch, ...here.branches.map(({ branch }) => branch)]) {
    if (name !== null) print(oneLine(`${name} is in ${here.repo}.`));
  }
  if (here.branch !== null) print(`\n${takeBranch(here, here.branch, null)}`);
  return EXIT.ok;
}
