// Each setup command runs in a clean checkout of its own, on top of what the commands before it
// left. So an install is kept while the build that follows it is done again.
import { createHash } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Revision } from '@echelon/domain';
import { removeFolder } from '../folders';
import type { Workspaces } from '../git';
import type { RawPath } from '../git/paths';
import { unlessAborted } from '../waiting';
import { placeBaggage, runInProject, type Surroundings } from './commands';
import { SetupFailedError } from './errors';
import { agree, watchInputs, watchUnread } from './inputs';
import { type Held, type Layer, Layers } from './layers';
import type { Listing } from './listing';
import { describeMachine } from './machine';
import { homeOf, placeOutputs, takeOutputs } from './outputs';

const MAX_OUTPUT_BYTES = 256 * 1024;
/** One failure may be chance. After that, steps do not queue up to fail one by one. */
const MAX_FAILURES_AWAITED = 2;
/** Raise it when a layer's record or contents change, since layers outlive an upgrade. */
const FORMAT = 1;

interface Job {
  revision: Revision;
  listing: Listing;
  surroundings: Surroundings;
  /** Stands for all that the run brought. */
  secrets: string;
  signal: AbortSignal;
  /** Runs every command, whatever is cached. */
  isAfresh: boolean;
}

interface Build {
  recipe: string;
  job: Job;
  done: Promise<Held>;
}

interface Options {
  maxBytes: number;
  timeoutMs: number;
  /** Any other settings that could change what a command makes. */
  settings?: unknown;
}

export class SetupCache {
  private readonly builds = new Set<Build>();
  private layers?: Layers;
  private machine?: Promise<unknown>;

  constructor(
    private readonly workspaces: Workspaces,
    private readonly options: Options,
  ) {}

  /** Puts in a work tree what setup makes of the revision, and gives the topmost new paths. */
  async supply(
    workDir: string,
    revision: Revision,
    surroundings: Surroundings,
    signal: AbortSignal,
  ): Promise<RawPath[]> {
    const layer = await this.top({ revision, surroundings, signal, isAfresh: false });
    if (!layer) return [];
    return placeOutputs(layer.outputs, workDir).finally(() => layer.release());
  }

  /** Throws unless setup works on the revision right now. A cached result cannot tell that. */
  async verify(revision: Revision, surroundings: Surroundings, signal: AbortSignal): Promise<void> {
    const layer = await this.top({ revision, surroundings, signal, isAfresh: true });
    await layer?.release();
  }

  /** The caller releases it. */
  private async top(asked: Omit<Job, 'listing' | 'secrets'>): Promise<Held | null> {
    const { project, baggage } = asked.surroundings;
    const commands = project.setup ?? [];
    if (commands.length === 0) return null;
    const listing = await this.workspaces.listing(asked.revision);
    const job = { ...asked, listing, secrets: digestOf([baggage.files, baggage.variables]) };
    let layer: Held | null = null;
    for (const command of commands) {
      const below: Held | null = layer;
      try {
        layer = await this.layerFor(command, below, job);
      } finally {
        await below?.release();
      }
    }
    return layer;
  }

  private async layerFor(command: string, below: Held | null, job: Job): Promise<Held> {
    const { listing, surroundings, secrets, signal } = job;
    const { project, baggage } = surroundings;
    const folder = await this.workspaces.folder();
    const layers = (this.layers ??= new Layers(folder, this.options.maxBytes));
    const recipe = digestOf([
      ...[FORMAT, await (this.machine ??= describeMachine()), this.options.settings],
      // A layer can only move between checkouts whose paths have one length.
      Buffer.byteLength(folder),
      ...[command, below?.name, project.services, baggage.variables],
      baggage.files.map(({ path }) => path),
    ]);

    for (let failures = 0; !job.isAfresh;) {
      // One that ends during the search would otherwise be missed by both.
      const underWay = [...this.builds];
      const known = await layers.madeBy(recipe);
      for (const layer of known) {
        const fits =
          (layer.secrets ?? secrets) === secrets && agree(layer.inputs, layer.listing, listing);
        const held = fits && (await layers.hold(layer));
        if (held) return held;
      }

      // Inputs are known only afterwards, so the last build's tell which one is worth waiting for.
      const [last] = known;
      const awaited = [...underWay, ...this.builds].find(
        (build) =>
          build.recipe === recipe &&
          build.job.secrets === secrets &&
          (!last || agree(last.inputs, build.job.listing, listing)),
      );
      if (!awaited || failures === MAX_FAILURES_AWAITED) break;
      const failure = await unlessAborted(signal, awaited.done).then(
        () => null,
        (error: unknown) => error,
      );
      signal.throwIfAborted();
      if (!(failure instanceof SetupFailedError)) continue;
      if (agree(null, awaited.job.listing, listing)) throw failure;
      failures++;
    }

    const done = layers
      .add(recipe, (outputsDir) => this.build(command, below, job, outputsDir))
      .finally(() => this.builds.delete(build));
    const build: Build = { recipe, job, done };
    this.builds.add(build);
    return done;
  }

  private async build(
    command: string,
    below: Layer | null,
    { revision, listing, surroundings, secrets, signal }: Job,
    outputsDir: string,
  ): Promise<Layer> {
    const { timeoutMs } = this.options;
    const { baggage } = surroundings;
    const brought = baggage.files.map(({ path }) => path);
    const workspace = await this.workspaces.open(revision);
    const { dir } = workspace;
    try {
      if (below) await placeOutputs(below.outputs, dir);
      await placeBaggage(baggage, dir);
      const areUnread = await watchUnread(dir, brought);
      const observe = await watchInputs(dir, listing, command);
      const result = await runInProject(workspace, surroundings, command, {
        ...{ writable: true, timeoutMs, maxOutputBytes: MAX_OUTPUT_BYTES, signal },
        // Git is read-only here, and asking it would tie the result to this very commit.
        variables: { HUSKY: '0' },
      });
      if (result.exitCode !== 0) {
        throw new SetupFailedError(command, result, timeoutMs);
      }
      const inputs = await observe();

      // A search of the outputs would miss a secret that was packed or compiled into them.
      const sawNoSecret =
        !below?.secrets &&
        !baggage.secrets.some(({ name }) => Object.hasOwn(baggage.variables, name)) &&
        (await areUnread());
      if (sawNoSecret) await Promise.all(brought.map((path) => rm(join(dir, path))));
      const outputs = await takeOutputs(dir, listing, outputsDir);
      return { listing, inputs, outputs, secrets: sawNoSecret ? null : secrets };
    } finally {
      await removeFolder(homeOf(dir)).finally(() => workspace.release());
    }
  }
}

function digestOf(parts: unknown[]): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex');
}
