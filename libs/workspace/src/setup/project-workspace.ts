import { type ChangeId, listSome, type Mask, type Revision } from '@echelon/domain';
import { removeFolder } from '../folders';
import type { Workspace } from '../git';
import { displayPath, foldersOf } from '../git/paths';
import type { Capture, CommandResult } from '../types';
import type { SetupCache } from './cache';
import { type CommandOptions, placeBaggage, runInProject, type Surroundings } from './commands';
import { SetupFailedError } from './errors';
import { findLeaks } from './leaks';
import { homeOf } from './outputs';

const PATHS_NAMED = 10;

/**
 * A workspace in which the project's commands work. It is set up before the first of them, and
 * what it captures holds neither setup's files nor a secret.
 */
export class ProjectWorkspace implements Workspace {
  readonly dir: string;
  readonly commit: string;
  readonly readable: string[];
  readonly mask: Mask;
  /** Why files were last found unfit to store, and what to do. Null if none was. */
  leakWarning: string | null = null;

  private prepared?: Promise<void>;
  private ranNoCommand = true;
  private released?: Promise<void>;
  /** The topmost paths that setup made, and the files in them that git does not ignore. */
  private made = new Set<string>();
  private leftovers = new Set<string>();

  constructor(
    private readonly inner: Workspace,
    private readonly revision: Revision,
    private readonly surroundings: Surroundings,
    private readonly cache: SetupCache,
  ) {
    ({ dir: this.dir, commit: this.commit, readable: this.readable } = inner);
    this.mask = surroundings.mask;
  }

  /** Sets it up for its commit. After a SetupFailedError, a second call tries again. */
  prepare(signal: AbortSignal): Promise<void> {
    return this.prepareFor(this.revision, signal);
  }

  /**
   * Sets it up for the files as an agent has left them. If the run's own work has broken the setup,
   * an earlier tree's lets the agent mend that, and the result says so.
   */
  async prepareForAgent(signal: AbortSignal): Promise<string | null> {
    if (this.prepared) return this.prepared.then(() => null);
    const { base, changes } = this.revision;
    const hasSetup = Boolean(this.surroundings.project.setup?.length);
    const draft = hasSetup ? await this.capture({ message: 'Checkpoint' }) : null;
    const revisions: Revision[] = [
      ...(draft?.paths.length ? [{ base, changes: [...changes, draft.id] }] : []),
      this.revision,
      ...(changes.length > 0 ? [{ base, changes: [] }] : []),
    ];
    let failure: SetupFailedError | undefined;
    for (const revision of revisions) {
      try {
        await this.prepareFor(revision, signal);
      } catch (error) {
        if (!(error instanceof SetupFailedError)) throw error;
        failure ??= error;
        continue;
      }
      const trouble = 'Setup fails on the files as they are now, so an earlier setup is in place';
      return failure ? `${trouble}. ${failure.message}` : null;
    }
    throw failure as SetupFailedError;
  }

  /** Sets it up first, if nothing has yet. */
  async run(command: string, options: CommandOptions): Promise<CommandResult> {
    await this.prepare(options.signal);
    return runInProject(this.inner, this.surroundings, command, options);
  }

  /** Runs the setup of another revision, in spite of the cache, and throws if it fails. */
  verifySetup(revision: Revision, signal: AbortSignal): Promise<void> {
    return this.cache.verify(revision, this.surroundings, signal);
  }

  /** A file that an agent writes on purpose is its work, even if setup made it first. */
  claim(path: string): void {
    this.leftovers.delete(path);
  }

  /** The changed files that hold a secret. It also brings `leakWarning` up to date. */
  async findLeaks(): Promise<string[]> {
    if (this.mask.reach === 0) return [];
    const paths = (await this.changedFiles()).filter((path) => !this.isSupplied(displayPath(path)));
    const leaks = await findLeaks(this.dir, paths, this.mask);
    const named = leaks.map(({ path, secret }) => `${this.mask.hide(path)} (${secret})`);
    this.leakWarning =
      leaks.length === 0
        ? null
        : `A secret's value is in ${listSome(named, PATHS_NAMED)}. Such a file is never saved or ` +
          'committed. Take the value out, and have the code read it when it runs.';
    return leaks.map(({ path }) => path);
  }

  async capture(options: Parameters<Workspace['capture']>[0]): Promise<Capture> {
    const { message, keep = () => true } = options;
    const leaks = new Set(await this.findLeaks());
    const isWithheld = (path: string): boolean => leaks.has(path) || this.isSupplied(path);
    const captured = await this.inner.capture({
      ...options,
      message: this.mask.hide(message),
      keep: (path) => !isWithheld(path) && keep(path),
    });
    const isBlameless = (path: string): boolean => isWithheld(path) || isIn(this.made, path);
    return { ...captured, dropped: captured.dropped.filter((path) => !isBlameless(path)) };
  }

  async restore(...changes: ChangeId[]): Promise<void> {
    await this.inner.restore(...changes);
    this.prepared = undefined;
    this.made = new Set();
    this.leftovers = new Set();
  }

  changedFiles(): ReturnType<Workspace['changedFiles']> {
    return this.inner.changedFiles();
  }

  putBackTracked(): Promise<string[]> {
    return this.inner.putBackTracked();
  }

  /** Only the first call acts, since the checkout may soon be in other hands. */
  release(): Promise<void> {
    const { ranNoCommand } = this;
    return (this.released ??= removeFolder(homeOf(this.dir)).finally(() =>
      this.inner.release({ ranNoCommand }),
    ));
  }

  private prepareFor(revision: Revision, signal: AbortSignal): Promise<void> {
    this.ranNoCommand = false;
    return (this.prepared ??= this.supply(revision, signal).catch((error: unknown) => {
      this.prepared = undefined;
      throw error;
    }));
  }

  private async supply(revision: Revision, signal: AbortSignal): Promise<void> {
    const made = await this.cache.supply(this.dir, revision, this.surroundings, signal);
    await placeBaggage(this.surroundings.baggage, this.dir);
    if (made.length === 0) return;
    this.made = new Set(made.map(displayPath));
    const changed = (await this.changedFiles()).map(displayPath);
    this.leftovers = new Set(changed.filter((path) => isIn(this.made, path)));
  }

  private isSupplied(path: string): boolean {
    const { files } = this.surroundings.baggage;
    return this.leftovers.has(path) || files.some((file) => file.path === path);
  }
}

function isIn(roots: Set<string>, path: string): boolean {
  return [path, ...foldersOf(path)].some((at) => roots.has(at));
}
