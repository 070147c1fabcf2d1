import { describe, expect, it } from '@jest/globals';
import { Floor, paths } from '../../test/floor';

/** Each sets up one finding on the last run, and says how it comes to an end. */
const FINDINGS = {
  'no priority': [(floor) => floor.add('a', ['x']), (floor) => (floor.priorities = [])],
  'a dropped priority': [
    (floor) => floor.add('a', ['x'], { priority: 'old' }),
    (floor) => floor.priorities.push('old'),
  ],
  'a given limit': [
    (floor) => floor.add('a', paths('a', 6), { priority: 'high', maxConcurrency: 2 }),
    (floor) => (floor.slots = 2),
  ],
  'a collision under way': [
    (floor) => ['a', 'b'].map((id) => floor.add(id, ['x'], { priority: 'high' })),
    (floor) => floor.drivers[0].complete('root/l0'),
  ],
};

function escalated(name) {
  const floor = new Floor({ priorities: ['high', 'low'] });
  FINDINGS[name][0](floor);
  const driver = floor.drivers.at(-1);
  const before = driver.open;
  floor.beat();
  return { floor, driver, before };
}

describe("the board's escalations", () => {
  const serve = ['carry on', 'pause', 'serve high', 'serve low'];
  it.each([
    { name: 'no priority', options: serve, recommended: 'carry on' },
    { name: 'a dropped priority', options: serve, recommended: 'pause' },
    { name: 'a given limit', options: ['allow 6', 'carry on'], recommended: 'allow 6' },
    { name: 'a collision under way', options: ['carry on', 'pause'], recommended: 'carry on' },
  ])('$name is asked once, stops nothing and closes itself', ({ name, ...form }) => {
    const { floor, driver, before } = escalated(name);

    expect(driver.view.attention).toMatchObject([
      { kind: 'escalation', nodeId: 'root', about: { type: 'board' }, form },
    ]);
    expect([driver.open, driver.status, driver.node('root').status]).toEqual([
      before,
      'running',
      'running',
    ]);
    expect(floor.beat()).toEqual([]);

    FINDINGS[name][1](floor);
    floor.watch();
    expect(driver.view.attention).toEqual([]);
  });

  // prettier-ignore
  it.each([
    { name: 'no priority', answer: 'carry on', view: { status: 'running', priority: null }, open: 1 },
    { name: 'no priority', answer: ' Serve low', view: { priority: 'low' }, open: 1 },
    { name: 'a dropped priority', answer: 'pause', view: { status: 'paused' }, open: 1 },
    { name: 'a given limit', answer: 'allow 6', view: {}, open: 6 },
    { name: 'a given limit', answer: 'carry on', view: {}, open: 2 },
  ])('carries out "$answer" on $name, and does not ask again', ({ name, answer, view, open }) => {
    const { floor, driver } = escalated(name);
    driver.answer({ answer });
    floor.beat();

    expect(driver.view).toMatchObject({ ...view, attention: [] });
    expect(driver.open).toHaveLength(open);
  });

  it('refuses an answer that code cannot carry out, and keeps the item', () => {
    const { driver } = escalated('a given limit');
    expect(driver.answer({ answer: 'allow 99' })).toEqual({
      refused: 'invalid',
      field: 'answer',
      message: 'Give one of "allow 6", "carry on".',
    });
    expect(driver.view.attention).toHaveLength(1);
  });

  it('closes the item as soon as the run gets a priority', () => {
    const { driver } = escalated('no priority');
    driver.send({ type: 'prioritise', priority: 'low' });
    expect(driver.view).toMatchObject({ priority: 'low', attention: [] });
  });

  it('lets the run finish with its item open', () => {
    const { driver } = escalated('no priority');
    driver.complete();
    expect(driver.view).toMatchObject({ status: 'succeeded', attention: [{ kind: 'poll' }] });
  });

  it('asks nothing of a paused run', () => {
    const floor = new Floor({ priorities: ['high'] });
    floor.add('a', ['x']).send({ type: 'pause' });
    expect(floor.beat()).toEqual([]);
  });
});
