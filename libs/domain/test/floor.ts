import { assess, boardOf, endings } from '../src';
import { child, Driver, plan } from './driver';

/** Plays the gateway's part of the board, around several runs. */
export class Floor {
  drivers = [];

  constructor({ slots = 16, priorities = [] } = {}) {
    Object.assign(this, { slots, priorities });
  }

  /** A planned run with a leaf for each path. Of two runs, the first by id is the older. */
  add(id, paths, input = {}) {
    const children = paths.map((path, at) => child(`l${at}`, { owns: [path] }));
    const driver = Driver.planned(plan(children), { id, ...input });
    this.drivers.push(driver);
    return driver;
  }

  get board() {
    return boardOf(
      this.drivers.map(({ run }) => run),
      this.priorities.map((id) => ({ id })),
      { 'executor.sonnet': this.slots },
    );
  }

  /** Gives the acts. */
  beat() {
    return this.carryOut(assess(this.board).acts);
  }

  watch() {
    return this.carryOut(endings(this.board));
  }

  carryOut(all) {
    for (const driver of this.drivers) {
      const acts = all.filter(({ runId }) => runId === driver.run.id);
      if (acts.length > 0) driver.send({ type: 'board', acts });
    }
    return all;
  }
}

/** That many paths, which no other prefix shares. */
export const paths = (prefix, count) => Array.from({ length: count }, (_, n) => `${prefix}/${n}`);
