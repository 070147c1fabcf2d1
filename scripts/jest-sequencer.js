import Sequencer from '@jest/test-sequencer';

const isEndToEnd = ({ path }) => Number(/\/e2e\/[^/]+$/.test(path));

/** With no timings yet, Jest goes by size, and a short file that takes a minute would run last and alone. */
export default class extends Sequencer {
  async sort(tests) {
    return (await super.sort(tests)).toSorted((a, b) => isEndToEnd(b) - isEndToEnd(a));
  }
}
