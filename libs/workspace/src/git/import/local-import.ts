import type { ImportedRepository } from '@echelon/domain';
import { inProcessFolder } from '../../process-folder';
import { operatorGit } from '../environment';
import { nullIfRefused } from '../errors';
import type { LocalRepository } from '../local-repository';
import { isOn, readSettings } from '../settings';
import type { Source } from '../source';
import type { LocalStart } from './local-start';
import { noticesOf } from './notices';
import { importSubmodules, type Means } from './submodule-import';
import { parseAddress } from './submodule-source';

/** Adds the commit and its submodules to the bases, which may be a gateway's on another machine. */
export async function importLocal(
  { repository, commit, currentBranch }: LocalStart,
  { path, ref }: { path: string; ref: string },
  means: Means,
): Promise<ImportedRepository> {
  const { bases, dir } = means;
  const repo = repository.top;
  const [hasEdits, added] = await Promise.all([
    repository.hasUncommittedEdits(),
    commit === null ? null : bases.add(repository.git, commit),
  ]);
  const base =
    commit ??
    (await inProcessFolder(dir, (scratch) => bases.addEmpty(repo, repository.format, scratch)));

  const top = {
    ...(added ?? (await bases.get(base))),
    clones: [repository],
    address: await addressOf(repository, currentBranch),
    mayNameLocalPaths: true,
  };
  const notices = noticesOf({
    ...(await importSubmodules(top, means)),
    ...{ repo, isLocal: true, hasEdits, wantsSignatures: await wantsSignatures(repository) },
    subfolder: repository.place.isSubfolder ? path : undefined,
  });
  return { repo, isLocal: true, ref: ref === 'HEAD' ? currentBranch : ref, base, notices };
}

/** The URL, without any login, of a branch's remote or else of origin. */
export async function remoteOf(
  repository: LocalRepository,
  branch: string | null,
): Promise<string | undefined> {
  const address = await addressOf(repository, branch);
  return address?.kind === 'remote' ? address.url : undefined;
}

/** Null for a remote that Echelon could not read, such as one behind a helper program. */
async function addressOf(
  repository: LocalRepository,
  branch: string | null,
): Promise<Source | null> {
  const address = await repository.address(branch);
  try {
    return parseAddress(address);
  } catch {
    return null;
  }
}

export async function wantsSignatures(repository?: LocalRepository): Promise<boolean> {
  const key = 'commit.gpgsign';
  const own = await repository?.settings();
  // Git that runs as the repository's owner does not see the operator's settings.
  if (own && (own.has(key) || !repository?.git.user)) return isOn(own.get(key));
  return isOn((await readSettings(operatorGit()).catch(nullIfRefused))?.get(key));
}
