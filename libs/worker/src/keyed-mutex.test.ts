import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, it } from '@jest/globals';
import { KeyedMutex } from './keyed-mutex';

it("runs one key's work in order, past a failure, and beside another key's", async () => {
  const mutex = new KeyedMutex();
  const seen = [];
  const run = (key, name) =>
    mutex.runExclusive(key, async () => {
      seen.push(`${name} began`);
      await nextTurn();
      seen.push(`${name} ended`);
      if (name === 'first') throw new Error('It broke.');
    });

  const [first, ...others] = [run('a', 'first'), run('a', 'second'), run('b', 'other')];
  await expect(first).rejects.toThrow('It broke.');
  await Promise.all([...others, run('a', 'late')]);

  expect(seen.slice(0, 2)).toEqual(['first began', 'other began']);
  expect(seen.filter((entry) => !entry.startsWith('other'))).toEqual(
    ['first', 'second', 'late'].flatMap((name) => [`${name} began`, `${name} ended`]),
  );
});
