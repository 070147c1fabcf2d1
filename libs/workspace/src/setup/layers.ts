import { removeFolder } from '../git/folders';
import type { Inputs } from './inputs';
import type { Listing } from './listing';
import type { Outputs } from './outputs';

/** All that is there after one setup command and those before it. */
export interface Layer {
  /** Stands for the command, its surroundings and the layer below. */
  recipe: string;
  listing: Listing;
  inputs: Inputs | null;
  outputs: Outputs;
}

/** Each holds a listing of the whole tree in memory. */
const MAX_LAYERS = 64;

/** The layers on disk. Over the cap, those that were used longest ago go, once nobody holds them. */
export class Layers {
  /** With their numbers of holders, the latest used last. */
  private readonly holders = new Map<Layer, number>();

  constructor(private readonly maxBytes: number) {}

  /** The latest used first. */
  madeBy(recipe: string): Layer[] {
    return [...this.holders.keys()].filter((layer) => layer.recipe === recipe).reverse();
  }

  /** Also adds a new one. */
  hold(layer: Layer): Layer {
    const count = this.holders.get(layer) ?? 0;
    this.holders.delete(layer);
    this.holders.set(layer, count + 1);
    return layer;
  }

  async release(layer: Layer): Promise<void> {
    this.holders.set(layer, (this.holders.get(layer) ?? 1) - 1);
    let bytes = [...this.holders.keys()].reduce((sum, { outputs }) => sum + outputs.bytes, 0);
    const evicted: Layer[] = [];
    for (const [candidate, count] of this.holders) {
      if (bytes <= this.maxBytes && this.holders.size <= MAX_LAYERS) break;
      if (count > 0) continue;
      this.holders.delete(candidate);
      bytes -= candidate.outputs.bytes;
      evicted.push(candidate);
    }
    await Promise.all(evicted.map(({ outputs }) => removeFolder(outputs.dir)));
  }
}
