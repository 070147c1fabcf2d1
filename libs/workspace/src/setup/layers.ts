// The processes of a data folder share their layers, with no lock that a crash could leave held.
//   - A layer is built in its maker's own folder and renamed into place, so it is whole or absent.
//   - A reader puts a file in the layer's `holds` folder. Eviction begins by removing that folder,
//     which works only while it is empty, and after which no reader can come.
import { randomBytes } from 'node:crypto';
import { mkdir, readdir, readFile, rename, rm, rmdir, stat, writeFile } from 'node:fs/promises';
import { uptime } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { LRUCache } from 'lru-cache';
import { removeFolder } from '../folders';
import { isAbandoned } from '../process-folder';
import type { Inputs } from './inputs';
import type { Listing } from './listing';
import type { Outputs } from './outputs';

/** All that is there after one setup command and those before it. */
export interface Layer {
  listing: Listing;
  inputs: Inputs | null;
  outputs: Outputs;
  /** Set if it may hold a secret: stands for all that the run brought. It ends with its process. */
  secrets: string | null;
}

export interface Held extends Layer {
  name: string;
  release(): Promise<void>;
}

interface Stored {
  dir: string;
  bytes: number;
  usedAt: number;
  isUsable: boolean;
}

const NAME = /^[0-9a-f]+-(?<madeAt>\d+)-(?<bytes>\d+)-[0-9a-f]+$/;
/** Each holds a listing of the whole tree. */
const MAX_LAYERS = 64;
/** What a command fetched, or a version manager chose, can change with no sign in the tree. */
const MAX_AGE_MS = 7 * 24 * 60 * 60_000;
/** The kernel has written new files to the disk by then, so a power cut cannot have emptied them. */
const FLUSHED_AFTER_MS = 2 * 60_000;

const unique = (): string => randomBytes(6).toString('hex');

/** The layers on disk. Over the cap, those that were used longest ago go, once nobody holds them. */
export class Layers {
  private readonly shared: string;
  private readonly own: string;
  private readonly records = new LRUCache<string, Layer>({ max: MAX_LAYERS });

  constructor(
    private readonly processFolder: string,
    private readonly maxBytes: number,
  ) {
    this.shared = join(dirname(processFolder), 'setups');
    this.own = join(processFolder, 'setups');
  }

  /** The latest used first. */
  async madeBy(recipe: string): Promise<Layer[]> {
    const usable = (await this.stored(recipe)).filter(({ isUsable }) => isUsable);
    const layers = await Promise.all(usable.map(({ dir }) => this.read(dir)));
    return layers.filter((layer) => layer !== null);
  }

  /** Null if it has been evicted meanwhile. */
  async hold(layer: Layer): Promise<Held | null> {
    const dir = dirname(layer.outputs.dir);
    return this.mark(dir).then(
      (mark) => this.held(layer, dir, mark),
      () => null,
    );
  }

  /** `make` puts the outputs in the folder that it is given. */
  async add(recipe: string, make: (outputsDir: string) => Promise<Layer>): Promise<Held> {
    const draft = join(this.processFolder, `setup-draft-${unique()}`);
    try {
      await mkdir(join(draft, 'holds'), { recursive: true });
      const layer = await make(join(draft, 'outputs'));
      const record = serialize(layer);
      await writeFile(join(draft, 'record'), record);
      const mark = await this.mark(draft);

      const name = [recipe, Date.now(), layer.outputs.bytes + record.length, unique()].join('-');
      const dir = join(layer.secrets === null ? this.shared : this.own, name);
      await mkdir(dirname(dir), { recursive: true, mode: 0o700 });
      await rename(draft, dir);
      return this.held(placed(layer, dir), dir, mark);
    } finally {
      await removeFolder(draft);
    }
  }

  private async mark(dir: string): Promise<string> {
    const mark = `${basename(this.processFolder)}.${unique()}`;
    await writeFile(join(dir, 'holds', mark), '');
    return mark;
  }

  private held(layer: Layer, dir: string, mark: string): Held {
    const release = async (): Promise<void> => {
      await rm(join(dir, 'holds', mark), { force: true });
      await this.trim();
    };
    return { ...layer, name: basename(dir), release };
  }

  private async trim(): Promise<void> {
    const kept = { bytes: 0, layers: 0 };
    for (const { dir, bytes, isUsable } of await this.stored()) {
      const fits = isUsable && kept.bytes + bytes <= this.maxBytes && kept.layers < MAX_LAYERS;
      if (!fits && (await this.evict(dir))) continue;
      kept.bytes += bytes;
      kept.layers++;
    }
  }

  /** False if a live process holds it. */
  private async evict(dir: string): Promise<boolean> {
    const holds = join(dir, 'holds');
    for (const mark of await readdir(holds).catch(() => [])) {
      const holder = join(dirname(this.processFolder), mark.replace(/\.\w+$/, ''));
      if (await isAbandoned(holder)) await rm(join(holds, mark), { force: true });
    }
    const isFree = await rmdir(holds).then(
      () => true,
      ({ code }: NodeJS.ErrnoException) => code === 'ENOENT',
    );
    if (!isFree) return false;
    // Of several that evict it at once, one gets it. If that one dies, its folder is cleared.
    const trash = join(this.processFolder, `setup-trash-${unique()}`);
    await rename(dir, trash).catch(() => undefined);
    await removeFolder(trash);
    return true;
  }

  /** The latest used first. */
  private async stored(recipe = ''): Promise<Stored[]> {
    const stored: Stored[] = [];
    const now = Date.now();
    for (const folder of [this.shared, this.own]) {
      for (const name of await readdir(folder).catch(() => [])) {
        const parts = NAME.exec(name)?.groups;
        if (!parts || !name.startsWith(recipe)) continue;
        const dir = join(folder, name);
        const madeAt = Number(parts.madeAt);
        const usedAt = (await stat(join(dir, 'holds')).catch(() => null))?.mtimeMs ?? 0;
        const isWhole = madeAt > now - uptime() * 1000 || usedAt - madeAt > FLUSHED_AFTER_MS;
        const isUsable = usedAt > 0 && isWhole && now - madeAt < MAX_AGE_MS;
        stored.push({ dir, bytes: Number(parts.bytes), usedAt, isUsable });
      }
    }
    return stored.sort((a, b) => b.usedAt - a.usedAt);
  }

  /** Null if it has just been evicted, or another version of Node wrote it. */
  private async read(dir: string): Promise<Layer | null> {
    const layer =
      this.records.get(dir) ??
      (await readFile(join(dir, 'record'))
        .then((record) => placed(deserialize(record) as Layer, dir))
        .catch(() => null));
    if (layer) this.records.set(dir, layer);
    return layer;
  }
}

function placed(layer: Layer, dir: string): Layer {
  return { ...layer, outputs: { ...layer.outputs, dir: join(dir, 'outputs') } };
}
