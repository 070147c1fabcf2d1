import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, it } from '@jest/globals';
import { Resources } from './resources';

function rig() {
  const resources = new Resources();
  const active = new Set();
  const ask = (id, names) => {
    const controller = new AbortController();
    let finish;
    const result = resources
      .holding(names, controller.signal, () => {
        active.add(id);
        return new Promise(
          (resolve, reject) => (finish = (error) => (error ? reject(error) : resolve(id))),
        );
      })
      .finally(() => active.delete(id))
      .catch((error) => error.name);
    return { result, finish: (error) => finish(error), abort: () => controller.abort() };
  };
  return { ask, holders: () => nextTurn().then(() => [...active]) };
}

it('serves crossed requests in turn, even after a failure, and holds up no others', async () => {
  const { ask, holders } = rig();
  const [a, b] = [
    ask('a', ['x']),
    ask('b', ['x', 'y', 'x']),
    ask('c', ['y', 'x']),
    ask('d', ['z']),
    ask('e', []),
  ];

  expect((await holders()).sort()).toEqual(['a', 'd', 'e']);
  a.finish(new Error());
  expect((await holders()).sort()).toEqual(['b', 'd', 'e']);
  b.finish();
  expect((await holders()).sort()).toEqual(['c', 'd', 'e']);
});

it('lets a waiter give up, without letting the next one past the holder', async () => {
  const { ask, holders } = rig();
  const [a, b] = [ask('a', ['x']), ask('b', ['x']), ask('c', ['x'])];

  b.abort();

  expect(await b.result).toBe('AbortError');
  expect(await holders()).toEqual(['a']);
  a.finish();
  expect(await holders()).toEqual(['c']);
});
