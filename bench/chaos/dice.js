import { createHash } from 'node:crypto';

/** Chance that follows from its names alone, so that one part's draws never shift another's. */
export class Dice {
  thrown = 0;

  constructor(...names) {
    this.name = JSON.stringify(names);
  }

  between(low, high) {
    const bytes = createHash('sha256').update(`${this.name}${this.thrown++}`).digest();
    return low + ((high - low) * bytes.readUInt32BE()) / 2 ** 32;
  }

  pick(items) {
    return items[Math.floor(this.between(0, items.length))];
  }

  /** Every item in a random order, round after round, so that even a short batch meets them all. */
  *deal(items, rounds) {
    for (let round = 0; round < rounds; round++) {
      const deck = [...items];
      while (deck.length > 0) yield deck.splice(Math.floor(this.between(0, deck.length)), 1)[0];
    }
  }
}
