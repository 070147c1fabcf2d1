// The import of a local repository, done where it lies, for a gateway that cannot read it.
import { createWriteStream, openAsBlob } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { type PackOutline, PROJECT_FILE, type StoredBases, type Upload } from '@echelon/domain';
import { inProcessFolder } from '../../process-folder';
import { PROJECT_FILE_READ_BYTES, projectFileDrift } from '../../setup/drift';
import { BaseKeeper, type BaseRecord, cutAt, packOf } from '../bases';
import { nullIfRefused } from '../errors';
import type { Git } from '../git';
import { readFileAt } from '../reading';
import { Roots } from '../roots';
import { importLocal, remoteOf } from './local-import';
import { findLocalStart } from './local-start';
import { atMost } from './size-limit';

export interface Receiver {
  /** Those of the commits that it has, in the order given. */
  lookUp(commits: string[]): Promise<StoredBases>;
  put(outline: PackOutline, pack: Blob): Promise<void>;
}

export interface Uploaded extends Omit<Upload, 'files'> {
  /** The top of the repository. */
  repo: string;
  ref: string | null;
  /** The text of the project's file in the base. */
  projectFile: string | null;
}

const MAX_ANCESTORS = 500;
const MAX_PAST_HEADS = 200;

/** Sends what the receiver lacks of a commit and its submodules. It only reads the repository. */
export async function uploadRepository(
  { path, ref = 'HEAD' }: { path: string; ref?: string },
  receiver: Receiver,
  dir: string,
): Promise<Uploaded> {
  const [start, { maxBytes }] = await Promise.all([findLocalStart(path, ref), receiver.lookUp([])]);
  const { repository, commit } = start;
  const bases = new UploadedBases(receiver, dir, maxBytes);
  const means = { bases, dir, roots: Roots.ANY, credentials: new Map<never, never>() };
  const { repo, ref: name, notices } = await importLocal(start, { path, ref }, means);

  const projectFile =
    commit && (await readFileAt(repository.git, commit, PROJECT_FILE, PROJECT_FILE_READ_BYTES));
  const drift = await projectFileDrift(repo, projectFile);
  if (drift) notices.push(drift);
  const remote = await remoteOf(repository, name);
  return { repo, remote, ref: name, base: commit, format: repository.format, notices, projectFile };
}

class UploadedBases extends BaseKeeper {
  private readonly added = new Map<string, BaseRecord>();

  constructor(
    private readonly receiver: Receiver,
    private readonly dir: string,
    maxBytes: number,
  ) {
    super(maxBytes);
  }

  find(base: string): Promise<BaseRecord | undefined> {
    return Promise.resolve(this.added.get(base));
  }

  protected async put(git: Git, base: string, record: BaseRecord): Promise<void> {
    // The gateway makes up the same first commit for itself.
    if (!record.isMadeUp) await this.send(git, base, record.shallow);
    this.added.set(base, record);
  }

  private async send(git: Git, commit: string, shallow: string[]): Promise<void> {
    const [nearest] = (await this.receiver.lookUp(await relativesOf(git, commit))).bases;
    if (nearest?.commit === commit) return;
    // With history cut where the gateway's is, git leaves out nothing that the gateway lacks.
    const known = nearest ? [...cutAt(nearest.shallow), `^${nearest.commit}`] : [];
    const pack = packOf(git, [...cutAt(shallow), ...known, commit], ['--thin', '--shallow']);
    await inProcessFolder(this.dir, async (scratch) => {
      const file = join(scratch, 'pack');
      await pipeline(atMost(this.maxBytes, pack), createWriteStream(file));
      await this.receiver.put({ commit, shallow, have: nearest?.commit }, await openAsBlob(file));
    });
  }
}

/** The commit, and those likeliest to have been sent before: past heads cover amends and rebases. */
async function relativesOf(git: Git, commit: string): Promise<string[]> {
  const [ancestors, pastHeads] = await Promise.all([
    git.lines(['rev-list', `--max-count=${MAX_ANCESTORS}`, commit, '--']),
    git
      .lines(['rev-list', '--walk-reflogs', `--max-count=${MAX_PAST_HEADS}`, 'HEAD', '--'])
      .catch(nullIfRefused),
  ]);
  return [...new Set([...ancestors, ...(pastHeads ?? [])])];
}
