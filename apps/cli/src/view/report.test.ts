import { describe, expect, it } from '@jest/globals';
import { CONTROL, HOSTILE, runView } from '../test/views';
import { report } from './report';
import { runTable } from './run-table';
import { unpainted } from './text';

describe('report', () => {
  it('gives the branch, the cost, the diffstat, and what was assumed and skipped', () => {
    const files = [
      { path: 'src/tags.js', added: 30, removed: 2 },
      { path: 'logo.png', added: null, removed: null },
    ];
    const view = runView({
      status: 'succeeded',
      branch: 'echelon/tags',
      unconfirmedUsd: 0.25,
      assumptions: ['Tags ignore case.'],
      skipped: [{ id: 'root/docs', title: 'Docs', reason: 'Skipped by a person.' }],
      diffstat: { files, fileCount: 5, added: 41, removed: 2 },
    });

    expect(report(view, unpainted)).toEqual([
      'Succeeded: Add tags\nBranch  echelon/tags\n' +
        'Cost    $1.50 of $20.00 ($0.25 of it unconfirmed), in 1m 30s',
      '  src/tags.js  +30 -2\n  logo.png     binary\n  and 3 more\n  5 files changed, +41 -2',
      'Assumed:\n  - Tags ignore case.',
      'Skipped, so not part of the result:\n  - root/docs (Docs): Skipped by a person.',
    ]);
  });

  it('says why a run failed', () => {
    const view = runView({ status: 'failed', reason: 'Nothing landed.', budgetUsd: null });

    expect(report(view, unpainted)).toEqual([
      'Failed: Add tags\nNothing landed.\nCost    $1.50, in 1m 30s',
    ]);
  });

  it('lets no escape through, and nor does the list of runs', () => {
    const files = [{ path: HOSTILE, added: 1, removed: 0 }];
    const view = runView({
      title: HOSTILE,
      reason: HOSTILE,
      assumptions: [HOSTILE],
      skipped: [{ id: 'root/a', title: HOSTILE, reason: HOSTILE }],
      diffstat: { files, fileCount: 1, added: 1, removed: 0 },
    });

    expect(report(view, unpainted).join('\n')).not.toMatch(CONTROL);
    expect(runTable([view], unpainted)).not.toMatch(CONTROL);
  });
});
