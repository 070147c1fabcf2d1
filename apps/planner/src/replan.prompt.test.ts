import { expect, it } from '@jest/globals';
import { presentPlanSections } from './replan.prompt';

const FIRST_PLAN = {
  ...{ present: null, wanted: null, briefBefore: null, decisions: [], doubts: [], skipped: [] },
  tree: { base: 'base', changes: [] },
};

it('adds nothing to a first plan that nobody has commented on', () => {
  expect(presentPlanSections(FIRST_PLAN, [])).toBe('');
});

it('shows what a new plan would otherwise lose: the stream, and the criteria that a child covers', () => {
  const gates = { checks: [], reviewers: [] };
  const child = {
    key: 'a',
    title: 'Do a',
    brief: 'Do.',
    owns: [],
    dependsOn: [],
    covers: [1, 3],
    gates,
  };
  const present = {
    summary: 'The plan.',
    gates,
    stream: { needs: 'own-branch' },
    children: [child],
    risks: [],
  };

  expect(presentPlanSections({ ...FIRST_PLAN, present }, [])).toMatch(
    /stream: .*own-branch[^]*covers: 1, 3/,
  );
});

it('names skipped work, and says to leave it out', () => {
  const skipped = [{ title: 'Send mail', brief: 'Over SMTP.', owns: ['mail'] }];

  expect(presentPlanSections({ ...FIRST_PLAN, skipped }, [])).toMatch(
    /Send mail \(owned mail\)\nOver SMTP\.[^]*Leave that work out/,
  );
});
