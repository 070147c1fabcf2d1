import { expect, it } from '@jest/globals';
import { child, Driver, plan, success } from '../../test/driver';

const project = { setup: ['install'], checks: ['lint', 'test'] };
const failure = (command) => ({
  command,
  isSetup: command === 'install',
  text: `${command} failed.`,
});

function failingOnBase(...commands) {
  const driver = Driver.planned(plan([child('a')]), { project });
  driver.finish('baseline root', { type: 'baselined', failures: commands.map(failure), flaky: [] });
  return driver;
}

function rootChecks(driver) {
  driver.complete('root/a');
  return driver.task('check root').commands;
}

it('tries the base beside the planning, and executes nothing until it is known', () => {
  const driver = new Driver({ project });
  driver.finish('refine root');
  expect(driver.open).toEqual(['baseline root', 'plan root']);

  driver.finish('plan root', { type: 'planned', plan: plan([child('a')]) });
  expect(driver.open).toEqual(['baseline root']);

  driver.finish('baseline root');
  expect(rootChecks(driver)).toEqual(['lint', 'test']);
  expect(driver.view.caveats).toEqual([]);
});

it("takes the refiner's commands only where the repository declares none", () => {
  const driver = new Driver({ project: { setup: [] } });
  const commands = { setup: ['guess'], checks: ['test'], targets: [] };

  driver.finish('refine root', { ...success({ kind: 'refine' }), commands });

  expect(driver.task('baseline root').project).toMatchObject({ setup: [], checks: ['test'] });
});

it('asks nobody about a failing check that the goal is to make pass', () => {
  const driver = new Driver({ project });
  driver.finish('refine root', {
    ...success({ kind: 'refine' }),
    commands: { setup: [], checks: [], targets: ['test'] },
  });
  driver.finish('plan root', { type: 'planned', plan: plan([child('a')]) });

  driver.finish('baseline root', { type: 'baselined', failures: [failure('test')], flaky: [] });

  expect(rootChecks(driver)).toEqual(['lint', 'test']);
});

it.each([
  ['excuse', ['lint'], [expect.stringMatching(/^Excused.*`test`/)]],
  ['Require', ['lint', 'test'], []],
])('waits for a person on any other, who can %s it', (answer, checks, caveats) => {
  const driver = failingOnBase('test');
  expect([driver.status, driver.view.attention]).toMatchObject([
    'waiting',
    [{ kind: 'escalation' }],
  ]);

  driver.answer({ answer });

  expect([rootChecks(driver), driver.view.caveats]).toEqual([checks, caveats]);
});

it.each([
  ['test', 'retry', project],
  ['test', 'test --offline', { ...project, checks: ['lint', 'test --offline'] }],
  ['install', 'excuse', { ...project, setup: [] }],
])('tries the base again when %s is answered with "%s"', (command, answer, expected) => {
  const driver = failingOnBase(command);

  driver.answer({ answer });

  expect(driver.open).toEqual(['baseline root']);
  expect(driver.task('baseline root').project).toMatchObject(expected);
});

it('asks about every known failure before it tries a replacement', () => {
  const driver = failingOnBase('lint', 'test');

  driver.answer({ answer: 'lint --old' });
  expect(driver.open).toEqual([]);
  driver.answer({ answer: 'excuse' });

  expect(driver.task('baseline root').commands).toEqual(['lint --old']);
});

it('says that a branch is untested once every check has been excused', () => {
  const driver = failingOnBase('lint', 'test');

  driver.answer({ answer: 'excuse' });
  driver.answer({ answer: 'excuse' });
  driver.complete();

  expect([driver.status, driver.view.caveats[0]]).toEqual([
    'succeeded',
    expect.stringMatching(/^Untested/),
  ]);
});

it('refuses "require" for setup, and does not take it for a command', () => {
  const driver = failingOnBase('install');

  expect(driver.answer({ answer: 'require' })).toMatchObject({
    refused: 'invalid',
    field: 'answer',
  });
  expect(driver.run.commands.setup).toEqual(['install']);
});
