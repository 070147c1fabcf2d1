import { describe, expect, it } from '@jest/globals';
import { CONTROL, HOSTILE, node, runView } from '../test/views';
import { goalText } from './item';
import { nodeText } from './node';
import { block, PLAIN_PAGE } from './page';
import { patchText } from './patch';
import { planText } from './plan';
import { unpainted } from './text';

const text = HOSTILE;
const finding = { impact: 'none', report: text, sources: [text] };
const version = {
  ...{ id: 'root', version: 1, kind: 'chunk', tier: text, title: text, brief: text, attempts: 1 },
  ...{ reads: [], owns: [text], dependsOn: [], estimate: null, editedByPerson: [], questions: [] },
  actual: { tokens: 0, costUsd: 0, minutes: 0 },
  plan: { summary: text, children: [], risks: [{ description: text, probe: 'poc', finding }] },
  preview: { text, tag: 'never executed' },
  gates: { checks: [text], reviewTier: text, showcase: null, approval: true },
  passed: { review: { note: text } },
  report: { summary: text, notes: text },
  feedback: { cause: 'check', text },
  ending: { by: 'planner', reason: text },
};

describe('the pages that a person reads', () => {
  it('let no escape through', () => {
    const view = runView({ nodes: [node('root', { title: text, tier: text })] });
    const goal = { title: text, brief: text, criteria: [text], assumptions: [text] };

    expect(planText(view, [version], PLAIN_PAGE)).not.toMatch(CONTROL);
    expect(nodeText(version, [version], PLAIN_PAGE)).not.toMatch(CONTROL);
    expect(goalText(goal, PLAIN_PAGE)).not.toMatch(CONTROL);
  });

  it.each([
    [20, false],
    [20.01, true],
  ])('warn of a forecast of $%d against $20: %s', (forecastUsd, warns) => {
    const plan = planText(runView({ forecastUsd }), [version], PLAIN_PAGE);

    expect(plan.includes('over the budget')).toBe(warns);
  });

  it('wrap long lines and keep indentation', () => {
    const wrapped = block({ paint: unpainted, columns: 30 }, `if x:\n  ${'word '.repeat(7)}`);

    expect(wrapped).toBe('  if x:\n    word word word word word\n    word word');
  });

  it("spell out a patch's controls, and leave its tabs and line ends", () => {
    const patch = '+\ta\r\n+b\x1b[2J\r\u202e\n';

    expect(patchText({ patch }, unpainted)).toBe('+\ta\r\n+b<U+001B>[2J<U+000D><U+202E>');
  });
});
