import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { counted, messageOf } from '@echelon/domain';
import { hasLocalPostgres, reachLocalPostgres } from '@echelon/local-postgres';
import { postgresDirIn, Settings, SetupError } from '@echelon/settings';
import * as store from '@echelon/store';
import { EXIT, type ExitCode } from '../exit';
import { interruption, unlessAborted } from '../signals';
import { prepareDataFolder } from '../stack/data-folder';
import { holdStack } from '../stack/hold';
import { unusableDatabase } from '../stack/unusable-database';
import { print } from '../view/output';

interface Flags {
  dataDir?: string;
}

const KEPT_APART =
  'the token, the secret key and the config: `token`, `secret-key` and `config.yml` in the data ' +
  'folder, or ECHELON_TOKEN, ECHELON_SECRET_KEY and ECHELON_CONFIG';

export async function backup(folder: string, flags: Flags): Promise<ExitCode> {
  const settings = new Settings(flags, process.env);
  const target = resolve(folder);
  if (existsSync(target)) throw new SetupError(`${target} exists already. Name a new folder.`);
  if (settings.databaseUrl === null && !hasLocalPostgres(postgresDirIn(settings.dataDir))) {
    throw new SetupError(
      `${settings.dataDir} holds no database. Check --data-dir, or set DATABASE_URL.`,
    );
  }

  // Under its own name a backup is whole.
  const draft = await mkdir(dirname(target), { recursive: true })
    .then(() => mkdtemp(`${target}.partial-`))
    .catch((error: unknown) => {
      throw new SetupError(`Cannot write ${target} (${messageOf(error)}). Name another folder.`);
    });
  try {
    const { runs } = await onDatabase(settings, (url) => store.backUp(url, draft));
    await rename(draft, target);
    print(
      `Backed up ${counted(runs, 'run')} to ${target}.\nAlso keep, apart from it, ${KEPT_APART}.`,
    );
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
  return EXIT.ok;
}

export async function restore(folder: string, flags: Flags): Promise<ExitCode> {
  const settings = new Settings(flags, process.env);
  const source = resolve(folder);
  const manifest = await store.readManifest(source).catch(explain);
  await onDatabase(settings, (url) => store.restore(url, source, manifest));
  print(
    `Restored ${counted(manifest.runs, 'run')}, as of ${manifest.takenAt}. Unfinished ones go on ` +
      `when Echelon starts.\nBefore that, put back ${KEPT_APART}.`,
  );
  return EXIT.ok;
}

async function onDatabase<T>(settings: Settings, work: (url: string) => Promise<T>): Promise<T> {
  const signal = interruption();
  const fail = (error: unknown): never => {
    if (store.isOutage(error) || store.isRefusedLogin(error))
      throw unusableDatabase(settings, error);
    return explain(error);
  };
  const on = (url: string): Promise<T> => unlessAborted(signal, work(url).catch(fail));
  if (settings.databaseUrl !== null) return on(settings.databaseUrl);

  prepareDataFolder(settings.dataDir);
  holdStack(settings.dataDir);
  const postgres = await reachLocalPostgres(postgresDirIn(settings.dataDir));
  return on(postgres.url).finally(() => postgres.stop());
}

function explain(error: unknown): never {
  throw error instanceof store.BackupError ? new SetupError(error.message) : error;
}
