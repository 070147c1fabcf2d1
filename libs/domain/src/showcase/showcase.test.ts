import { describe, expect, it } from '@jest/globals';
import { child, Driver, GOAL, plan } from '../../test/driver';
import { describeOpenApi, operationOf } from './openapi';
import { slidesPage } from './pages/slides';
import { recipeSchema } from './recipe';
import { runSlides } from './run-slides';

describe('a page of slides', () => {
  it('sets what is between backticks as code, and keeps it text', () => {
    const html = slidesPage('Slides', [
      { title: 'Run `a <b>`', bullets: ['One ` alone'], code: 'echo `date`' },
    ]);
    expect(html).toContain('Run <code>a &#60;b&#62;</code>');
    expect(html).toContain('<li>One ` alone</li>');
    expect(html).toContain('<pre>echo `date`</pre>');
  });
});

describe("the run's slides", () => {
  const slidesOf = ({ run }) => runSlides(run, { diffstat: null, spentByTier: {} });
  const criterionOf = (driver) => slidesOf(driver).find(({ title }) => title === GOAL.criteria[0]);
  const covering = (key) => child(key, { covers: [1], checks: [`test ${key}`] });

  it('are there before the goal is', () => {
    expect(slidesOf(new Driver())[0]).toMatchObject({
      title: 'Do it.',
      warning: expect.stringContaining('not delivered'),
    });
  });

  it('do not count seams as a leaf', () => {
    const seams = { brief: 'Types.', checks: ['build'], estimate: child('a').estimate };
    const driver = Driver.planned(plan([child('a'), child('b')], { seams }));
    driver.complete('root/_seams');

    expect(slidesOf(driver).find(({ label }) => label === 'Tree').title).toBe(
      'Leaves done: 0 of 2',
    );
  });

  it('name skipped work that a later plan has dropped', () => {
    const driver = Driver.planned(plan([child('a'), child('b')]));
    driver.finish('exec root/b', { type: 'failed', reason: 'Broken.' });
    driver.answer({ action: 'skip' });
    driver.edit('root', 'plan', plan([child('a')]));

    expect(slidesOf(driver).at(-1).table.rows).toEqual([
      ['root/b', 'Skipped: Do b', 'Skipped by a person.'],
    ]);
  });

  it('count a gate as evidence only once it is passed, and while the work stands', () => {
    const driver = Driver.planned(plan([covering('a')]));
    driver.finish('exec root/a');
    expect(criterionOf(driver).warning).toMatch(/^No evidence\./);

    driver.finish('check root/a');
    expect(criterionOf(driver).table.rows[0][2]).toBe('Check passed: test a');
    expect(criterionOf(driver).warning).toMatch(/incomplete/);

    driver.complete();
    expect(criterionOf(driver).warning).toBeUndefined();

    driver.edit('root/a', 'preview', null);
    expect(criterionOf(driver).warning).toMatch(/^No evidence\./);
  });

  it("do not pass the root's gates off as evidence of a criterion that nothing covers", () => {
    const driver = Driver.planned(plan([child('a')], { checks: ['make'] }));
    driver.complete();

    expect(criterionOf(driver).warning).toMatch(/^No evidence of its own\. No task was planned/);
    expect(criterionOf(driver).table.rows).toEqual([
      ['The whole run', 'done', 'Check passed: make'],
    ]);
  });

  it('name each waiver with its reason', () => {
    const driver = Driver.planned(plan([child('a')], { checks: ['make'] }));
    driver.finish('exec root/a');
    expect(slidesOf(driver).at(-1).title).toBe('Nothing was skipped or waived');

    const finding = { id: 'f', kind: 'suppression', rule: 'lint-ignore', path: 'a', line: 1 };
    driver.finish('review root/a', {
      type: 'reviewed',
      findings: [{ ...finding, message: 'A rule is off.' }],
      review: {
        verdict: 'approve',
        feedback: 'Good.',
        waivers: [{ id: 'f', reason: 'It is wrong.' }],
      },
    });

    expect(slidesOf(driver).at(-1).bullets).toEqual([
      expect.stringMatching(/A rule is off.*It is wrong/),
    ]);
  });

  it('name skipped work, and take no evidence from it', () => {
    const driver = Driver.planned(plan([covering('a'), child('b')]));
    driver.finish('exec root/a');
    driver.finish('check root/a');
    driver.finish('review root/a', { type: 'failed', reason: 'It broke down.' });
    driver.answer({ action: 'skip' }, 'stuck');
    driver.complete();

    expect(criterionOf(driver).table.rows).toEqual([['Do a\nroot/a', 'skipped', 'None']]);
    expect(slidesOf(driver).at(-1).table.rows).toEqual([
      ['root/a', 'Skipped: Do a', expect.any(String)],
    ]);
  });
});

it.each([
  ['app', {}, /output, server, or both/],
  ['app', { output: '../other' }, /relative path/],
  ['app', { server: { start: 'x', port: 3000, path: 'http://example.com/' } }, /Start it with/],
  ['throwaway-ui', { files: [{ path: '/etc/x', content: '' }] }, /relative path/],
])('refuses the %s recipe %j', (kind, fields, message) => {
  const { error } = recipeSchema(kind).safeParse({ title: 'T', instructions: 'I', ...fields });

  expect(error.issues[0].message).toMatch(message);
});

describe('an OpenAPI document', () => {
  it.each([
    ['/items/new?x=1', '/items/new'],
    ['/items/7', '/items/{id}'],
    ['/api/items/7', '/items/{id}'],
    ['/', '/'],
    ['/other', undefined],
  ])('places a call to %s under %s', (path, expected) => {
    const paths = ['/', '/items/{id}', '/items/new'];
    const operations = paths.map((one) => ({ method: 'GET', path: one, summary: '' }));

    expect(operationOf(operations, { method: 'GET', path })?.path).toBe(expected);
  });

  it('is read despite wrong shapes and references that go round', () => {
    const get = {
      summary: 7,
      parameters: 'none',
      requestBody: { $ref: '#/loop' },
      responses: null,
    };

    const { operations } = describeOpenApi({
      loop: { $ref: '#/loop' },
      paths: { '/a': { get }, '/b': 1 },
    });

    expect(operations).toMatchObject([{ method: 'GET', path: '/a', summary: '', responses: [] }]);
  });
});
