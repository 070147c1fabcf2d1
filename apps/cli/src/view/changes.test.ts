import type { RunEvent } from '@echelon/domain';
import { describe, expect, it } from '@jest/globals';
import { CONTROL, HOSTILE, node, runView } from '../test/views';
import { alertsIn, changeLines } from './changes';

describe('changeLines', () => {
  const before = runView({ nodes: [node('root'), node('root/a')] });

  it('gives a line to each node that is new or has changed', () => {
    const changed = node('root/a', { status: 'running', detail: 'executing', attempts: 2 });
    const after = runView({ nodes: [node('root'), changed, node('root/b')] });

    expect(changeLines(before, after)).toEqual([
      '[1m 30s $1.50] root/a: running (attempt 2, executing)',
      '[1m 30s $1.50] root/b "Title of b": pending',
    ]);
  });

  it('says nothing when only the cost has moved', () => {
    const nodes = before.nodes.map((one) => ({ ...one, spentUsd: 2 }));

    expect(changeLines(before, runView({ nodes, spentUsd: 2 }))).toEqual([]);
  });

  it('lets no escape through', () => {
    const nodes = [node('root', { title: HOSTILE, detail: HOSTILE })];

    expect(changeLines(before, runView({ nodes }))[0]).not.toMatch(CONTROL);
  });
});

describe('alertsIn', () => {
  it('names replans, invalidations and reopenings', () => {
    const nodeId = 'root/a';
    const events = [
      { type: 'run.reopened' },
      { type: 'replan.requested', nodeId, doubt: { text: 'It is slow.' } },
      { type: 'replan.decided', nodeId, decision: 'reaffirmed', reason: 'No matter.' },
      { type: 'node.invalidated', nodeId, version: 1, ending: { reason: 'Edited.' } },
      { type: 'node.reopened', nodeId, cause: 'below' },
    ];

    expect(alertsIn(events)).toEqual([
      'The run is reopened by an edit.',
      'root/a is asked to replan: It is slow.',
      'root/a reaffirmed its plan: No matter.',
      'root/a is invalidated: Edited.',
      'root/a is reopened: work below it has changed',
    ]);
  });

  it('picks out failed attempts and budget warnings, each as one safe line', () => {
    const at = '2026-01-01T00:00:00.000Z';
    const feedback = { cause: 'check', text: '\x1b[31mnpm test\nfailed', stepId: 's' } as const;
    const events: RunEvent[] = [
      { seq: 2, at, type: 'attempt.failed', nodeId: 'root/a', attempt: 1, feedback },
      { seq: 3, at, type: 'attempt.started', nodeId: 'root/a', attempt: 2 },
      { seq: 4, at, type: 'budget.warned', limit: 'usd', message: 'Nearly spent.' },
    ];

    expect(alertsIn(events)).toEqual([
      'root/a failed attempt 1: npm test failed',
      'Budget warning: Nearly spent.',
    ]);
  });
});
