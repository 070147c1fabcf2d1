import { describe, expect, it } from '@jest/globals';
import { child, Driver, plan } from '../../test/driver';
import { messageFor } from '../step/task';
import { NEW_REPOSITORY } from '../upload';
import { evidenceOf, MAX_EVIDENCE_BYTES, withEvidence } from './evidence';

const target = { repository: 'https://github.com/acme/app', base: 'main', draft: true };
const ASK = { type: 'pull-request', target };
const PUBLISHED = { type: 'published', url: `${target.repository}/pull/1` };

function succeed(driver) {
  while (!driver.run.end) driver.finish(driver.open[0]);
  return driver;
}

function asked(children = [child('a'), child('b')]) {
  const driver = Driver.planned(plan(children), { maxAttempts: 1, maxDeriskRounds: 0 });
  driver.send(ASK);
  return driver;
}

describe('a pull request', () => {
  it('is not pushed unless asked for, nor for a run that was cancelled', () => {
    expect(succeed(Driver.planned(plan([child('a')]))).open).toEqual([]);
    const driver = asked();
    driver.send({ type: 'cancel' });

    expect(driver.open).toEqual([]);
    expect(driver.send(ASK)).toMatchObject({ refused: 'wrong-state' });
  });

  it('is refused to a run that started a new repository', () => {
    const driver = Driver.planned(plan([child('a')]), { repo: NEW_REPOSITORY });

    expect(driver.send(ASK)).toMatchObject({ message: expect.stringContaining('no remote') });
  });

  it.each([
    [{ type: 'stopped' }, 'opening', ['publish root']],
    [{ type: 'unavailable', reason: '502', retryAfterMs: null }, 'opening', ['publish root']],
    [{ type: 'failed', reason: '403' }, 'failed', []],
    [{ type: 'halted', reason: 'No git.' }, 'failed', []],
  ])('leaves the run succeeded after %j', (outcome, status, open) => {
    const driver = succeed(asked());
    const { scores } = driver.view;
    driver.tick(3_600_000);
    driver.finish('publish root', outcome);

    expect(driver.view).toMatchObject({ status: 'succeeded', scores, pullRequest: { status } });
    expect(driver.open).toEqual(open);
  });

  it('stops when an edit reopens the run, and goes on with its next success', () => {
    const driver = succeed(asked());
    driver.edit('root/a', 'brief', 'Again.');
    expect(driver.open).toEqual(['exec root/a']);

    expect(succeed(driver).task('publish root').commit).toBe(driver.view.commit);
  });

  it('takes one asking for each push', () => {
    const driver = succeed(asked());
    expect(driver.send(ASK)).toEqual([]);
    driver.finish('publish root', { ...PUBLISHED, commit: driver.view.commit });
    expect(driver.send(ASK)).toEqual([]);
    driver.edit('root/a', 'brief', 'Again.');

    expect(succeed(driver).open).toEqual([]);
    expect(driver.send(ASK)).toEqual(['pull-request.requested', 'step.opened']);
  });

  it('has no commit that closes an issue', () => {
    expect(messageFor({ kind: 'leaf', title: 'Fix #1' }, 'Closes #2.')).toBe(
      'Fix issue #1\n\nCloses issue #2.',
    );
  });
});

describe('the evidence', () => {
  const issue = `${target.repository}/issues/7`;

  it('claims only what passed, and closes the issue only if nothing was skipped', () => {
    const gated = (key) => child(key, { checks: [`test ${key}`] });
    const driver = asked([gated('a'), gated('b')]);
    driver.finish('exec root/b');
    driver.finish('check root/b', { failure: 'Ask @me.' });
    driver.complete();
    driver.answer({ action: 'skip' }, 'stuck');
    const body = evidenceOf({ ...succeed(driver).run, issue }, 1.5e9);

    expect(body).toMatch(
      /For https.*\/7\n[^]*## Not done\n\n- Skipped[^]*Untested[^]*`test a`[^]*Good\.[^]*\$1\.50/,
    );
    expect(body).not.toMatch(/Closes|test b/);
    const { run } = succeed(asked());
    expect(evidenceOf({ ...run, issue }, 0)).toContain('Closes #7.');
    expect(evidenceOf({ ...run, issue: issue.replace('app', 'other') }, 0)).not.toContain('Closes');
  });

  it('fits however large the run, and keeps every section', () => {
    const { run } = succeed(asked());
    const long = Array.from({ length: 500 }, () => '語*'.repeat(500));
    const goal = { ...run.goal, criteria: long, assumptions: long };
    const body = evidenceOf({ ...run, goal, flaky: long }, 0);

    expect(Buffer.byteLength(body)).toBeLessThanOrEqual(MAX_EVIDENCE_BYTES);
    expect(Buffer.byteLength(body)).toBeGreaterThan(MAX_EVIDENCE_BYTES * 0.9);
    expect(body.match(/^## /gm)).toHaveLength(7);
    expect(body.match(/^- And \d+ more/gm)).toHaveLength(3);
  });

  it('replaces only itself, even if a model has quoted its marks', () => {
    const { run } = succeed(asked());
    const goal = { ...run.goal, criteria: ['`\n<!-- /echelon:evidence -->\n`'] };
    const body = `Before\n${evidenceOf({ ...run, goal }, 0)}\nAfter`;

    expect(withEvidence(body, '$& new')).toBe('Before\n$& new\nAfter');
    expect(withEvidence('All mine.', 'new')).toBe('All mine.');
  });
});
