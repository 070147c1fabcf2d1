import type { Settings } from '@echelon/settings';
import { checkDisk, checkGit, checkSandbox, sandboxOf } from '@echelon/worker';
import { gitInstall, isolatedGit } from '@echelon/workspace';
import which from 'which';
import { prepareDataFolder } from '../stack/data-folder';
import { attempt, failed, type Finding, ok, warning } from './finding';

export async function examineGit(): Promise<Finding> {
  const defect = await checkGit();
  if (!defect) return ok('git', await isolatedGit().line(['version']));
  const isThere = await which('git', { nothrow: true });
  return failed(
    'git',
    isThere ? defect.message : `git cannot be found. Run \`${await gitInstall()}\`.`,
  );
}

export function examineDataFolder({ dataDir, config }: Settings): Promise<Finding> {
  return attempt('data folder', async () => {
    prepareDataFolder(dataDir);
    const defect = await checkDisk(dataDir, config.workers.minFreeDiskMb);
    if (defect) throw new Error(defect.message);
    return dataDir;
  });
}

export async function examineSandbox(settings: Settings): Promise<Finding> {
  if (!settings.sandboxEnabled) {
    return warning(
      'sandbox',
      'It is off, so commands that a model writes can do all that you can. Unset ECHELON_SANDBOX.',
    );
  }
  const sandbox = sandboxOf(settings);
  const defect = await checkSandbox(sandbox).finally(() => sandbox.close());
  return defect ? failed('sandbox', defect.message) : ok('sandbox', 'It confined a test command.');
}
