// Each setup command runs in a clean checkout of its own, on top of what the commands before it
// left. So an install is kept while the build that follows it is done again.
import { createHash, randomUUID } from 'node:crypto';
import { join } from 'node:path';
import type { Revision } from '@echelon/domain';
import type { Workspaces } from '../git';
import { removeFolder } from '../git/folders';
import type { RawPath } from '../git/paths';
import { unlessAborted } from './abortable';
import { placeBaggage, runInProject, type Surroundings } from './commands';
import { SetupFailedError } from './errors';
import { agree, watchInputs } from './inputs';
import { type Layer, Layers } from './layers';
import type { Listing } from './listing';
import { homeOf, placeOutputs, takeOutputs } from './outputs';

const MAX_OUTPUT_BYTES = 256 * 1024;
/** One failure may be chance. After that, steps do not queue up to fail one by one. */
const MAX_FAILURES_AWAITED = 2;

interface Job {
  revision: Revision;
  listing: Listing;
  surroundings: Surroundings;
  signal: AbortSignal;
  /** Runs every command, whatever is cached. */
  isAfresh: boolean;
}

interface Build {
  recipe: string;
  listing: Listing;
  done: Promise<Layer>;
}

export class SetupCache {
  private readonly layers: Layers;
  private readonly builds = new Set<Build>();

  constructor(
    private readonly workspaces: Workspaces,
    private readonly options: { maxBytes: number; timeoutMs: number },
  ) {
    this.layers = new Layers(options.maxBytes);
  }

  /** Puts in a work tree what setup makes of the revision, and gives the topmost new paths. */
  async supply(
    workDir: string,
    revision: Revision,
    surroundings: Surroundings,
    signal: AbortSignal,
  ): Promise<RawPath[]> {
    const layer = await this.top({ revision, surroundings, signal, isAfresh: false });
    if (!layer) return [];
    return placeOutputs(layer.outputs, workDir).finally(() => this.layers.release(layer));
  }

  /** Throws unless setup works on the revision right now. A cached result cannot tell that. */
  async verify(revision: Revision, surroundings: Surroundings, signal: AbortSignal): Promise<void> {
    const layer = await this.top({ revision, surroundings, signal, isAfresh: true });
    if (layer) await this.layers.release(layer);
  }

  /** The caller releases it. */
  private async top(asked: Omit<Job, 'listing'>): Promise<Layer | null> {
    const commands = asked.surroundings.project.setup ?? [];
    if (commands.length === 0) return null;
    const job = { ...asked, listing: await this.workspaces.listing(asked.revision) };
    let layer: Layer | null = null;
    for (const command of commands) {
      const below: Layer | null = layer;
      try {
        layer = await this.layerFor(command, below, job);
      } finally {
        if (below) await this.layers.release(below);
      }
    }
    return layer;
  }

  private async layerFor(command: string, below: Layer | null, job: Job): Promise<Layer> {
    const { listing, surroundings, signal } = job;
    const { project, baggage } = surroundings;
    const parts = [command, below?.outputs.dir, project.services, baggage.files, baggage.variables];
    const recipe = createHash('sha256').update(JSON.stringify(parts)).digest('hex');

    for (let failures = 0; !job.isAfresh;) {
      const known = this.layers.madeBy(recipe);
      const hit = known.find((layer) => agree(layer.inputs, layer.listing, listing));
      if (hit) return this.layers.hold(hit);

      // Inputs are known only afterwards, so the last build's tell which one is worth waiting for.
      const [last] = known;
      const awaited = [...this.builds].find(
        (build) => build.recipe === recipe && (!last || agree(last.inputs, build.listing, listing)),
      );
      if (!awaited || failures === MAX_FAILURES_AWAITED) break;
      const failure = await unlessAborted(awaited.done, signal).then(
        () => null,
        (error: unknown) => error,
      );
      signal.throwIfAborted();
      if (!(failure instanceof SetupFailedError)) continue;
      if (agree(null, awaited.listing, listing)) throw failure;
      failures++;
    }

    const done = this.build(command, below, job)
      .then((made) => this.layers.hold({ ...made, recipe, listing }))
      .finally(() => this.builds.delete(build));
    const build: Build = { recipe, listing, done };
    this.builds.add(build);
    return done;
  }

  private async build(
    command: string,
    below: Layer | null,
    { revision, listing, surroundings, signal }: Job,
  ): Promise<Pick<Layer, 'inputs' | 'outputs'>> {
    const { timeoutMs } = this.options;
    const kept = join(await this.workspaces.folder(), 'setups', randomUUID());
    const workspace = await this.workspaces.open(revision);
    const { dir } = workspace;
    try {
      if (below) await placeOutputs(below.outputs, dir);
      await placeBaggage(surroundings.baggage, dir);
      const observe = await watchInputs(dir, listing, command);
      const result = await runInProject(workspace, surroundings, command, {
        ...{ writable: true, timeoutMs, maxOutputBytes: MAX_OUTPUT_BYTES, signal },
        // Git is read-only here, and asking it would tie the result to this very commit.
        variables: { HUSKY: '0' },
      });
      if (result.exitCode !== 0) {
        throw new SetupFailedError(command, result, timeoutMs);
      }
      return { inputs: await observe(), outputs: await takeOutputs(dir, listing, kept) };
    } catch (error) {
      await removeFolder(kept);
      throw error;
    } finally {
      await removeFolder(homeOf(dir)).finally(() => workspace.release());
    }
  }
}
