import { join } from 'node:path';
import { Semaphore } from 'async-mutex';
import { inProcessFolder } from '../../process-folder';
import { type BaseRecord, type BaseKeeper } from '../bases';
import type { Credentials } from '../credentials';
import { RepositoryError } from '../errors';
import { objectFormatOf } from '../git-dir';
import { type Gitlink, MAX_SUBMODULES, walkSubmodules } from '../gitlinks';
import { LocalRepository } from '../local-repository';
import { displayPath } from '../paths';
import type { Roots } from '../roots';
import type { Source } from '../source';
import { RemoteRepository } from './remote-repository';
import { submoduleSource, type Superproject } from './submodule-source';

/** Where to look for a repository's submodules. */
interface Places extends Superproject {
  clones: LocalRepository[];
}

export interface Means {
  bases: BaseKeeper;
  dir: string;
  roots: Roots;
  credentials: Credentials;
}

type Imported = BaseRecord & Places;

export interface SubmoduleReport {
  /** The reason for each path that could not be had. */
  missing: Map<string, string>;
  withEdits: string[];
  usesLfs: boolean;
}

const AT_ONCE = 4;

/** Stores each submodule's commit as a base of its own, which any later run finds by its id. */
export async function importSubmodules(top: Imported, means: Means): Promise<SubmoduleReport> {
  const { bases } = means;
  const report: SubmoduleReport = { missing: new Map(), withEdits: [], usesLfs: top.usesLfs };
  const slots = new Semaphore(AT_ONCE);

  const enter = async (gitlink: Gitlink, path: string, parent: Imported): Promise<Imported> => {
    const found = parent.clones.map((clone) => clone.clonesOf(gitlink));
    const clones = (await Promise.all(found)).flat();
    const source = await sourceOf(gitlink, parent).catch(refusal);

    let record =
      (await bases.find(gitlink.commit)) ?? (await addFromClones(bases, gitlink, clones));
    if (!record) {
      if (source instanceof RepositoryError) throw source;
      if (gitlink.isOptional) throw new RepositoryError('repo', 'It is set to "update = none".');
      record = await addFromSource(means, gitlink, source);
    }

    report.usesLfs ||= record.usesLfs;
    if (await clones[0]?.hasUncommittedEdits()) report.withEdits.push(path);
    const address = source instanceof RepositoryError ? null : source;
    const mayNameLocalPaths = address?.kind === 'local';
    return { ...record, clones, address, mayNameLocalPaths };
  };

  const unvisited = await walkSubmodules(top, async (gitlink, raw, parent) => {
    const path = displayPath(raw);
    const entered = await slots.runExclusive(() => enter(gitlink, path, parent)).catch(refusal);
    if (!(entered instanceof RepositoryError)) return entered;
    report.missing.set(path, entered.message);
    return null;
  });
  for (const path of unvisited) {
    report.missing.set(displayPath(path), `Only ${MAX_SUBMODULES} submodules are imported.`);
  }
  return report;
}

/** A URL in the user's own config outranks `.gitmodules`, as it does for git. */
async function sourceOf({ name, url }: Gitlink, parent: Imported): Promise<Source> {
  const configured = name && (await parent.clones[0]?.settings())?.get(`submodule.${name}.url`);
  const chosen = configured || url;
  if (!chosen) throw new RepositoryError('repo', '.gitmodules gives no URL for it.');
  return submoduleSource(chosen, parent);
}

async function addFromClones(
  bases: BaseKeeper,
  { commit }: Gitlink,
  clones: LocalRepository[],
): Promise<BaseRecord | undefined> {
  for (const clone of clones) {
    if ((await clone.commitAt(commit)) !== commit) continue;
    const record = await bases.add(clone.git, commit).catch(refusal);
    if (!(record instanceof RepositoryError)) return record;
  }
  return undefined;
}

async function addFromSource(
  { bases, dir, roots, credentials }: Means,
  gitlink: Gitlink,
  source: Source,
): Promise<BaseRecord> {
  const { commit } = gitlink;
  const lacking = (where: string): RepositoryError =>
    new RepositoryError(
      'repo',
      `${where} lacks commit ${commit}, which may never have been pushed.`,
    );

  if (source.kind === 'local') {
    const record = await addFromClones(bases, gitlink, [
      await LocalRepository.find(source.path, roots),
    ]);
    if (!record) throw lacking(source.path);
    return record;
  }
  const remote = await RemoteRepository.at(source, credentials);
  // A silent server is given up on far sooner here than in a fetch, which may rightly take long.
  await remote.list();
  return inProcessFolder(dir, async (scratch) => {
    const into = { gitDir: join(scratch, 'git'), format: objectFormatOf(commit) };
    const fetched = await remote.fetch(commit, into, bases.maxBytes).catch(refusal);
    if (fetched instanceof RepositoryError) {
      throw fetched.field === 'ref' ? lacking(source.url) : fetched;
    }
    if (fetched.commit !== commit) throw lacking(source.url);
    return bases.add(fetched.git, commit);
  });
}

/** For `catch`: what a person can put right becomes a value, and any other fault goes on. */
function refusal(error: unknown): RepositoryError {
  if (error instanceof RepositoryError) return error;
  throw error;
}
