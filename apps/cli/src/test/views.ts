import type { NodeView, RunView } from '@echelon/domain';

export function node(id: string, fields: Partial<NodeView> = {}): NodeView {
  const path = id.split('/');
  return {
    id,
    parentId: path.slice(0, -1).join('/') || null,
    kind: id === 'root' ? 'root' : 'leaf',
    title: `Title of ${path.at(-1)}`,
    tier: 'sonnet',
    status: 'pending',
    detail: null,
    version: 1,
    attempts: 1,
    isTicket: false,
    dependsOn: [],
    gates: [],
    seams: null,
    forecast: { tokens: 0, costUsd: 0, minutes: 0 },
    spentUsd: 0,
    ...fields,
  };
}

export function runView(fields: Partial<RunView> = {}): RunView {
  return {
    id: 'r1',
    title: 'Add tags',
    status: 'running',
    reason: null,
    priority: null,
    pauseCause: null,
    repo: '/home/me/shop',
    ref: null,
    base: 'a'.repeat(40),
    branch: null,
    commit: null,
    createdAt: '2026-01-01T00:00:00.000Z',
    spentUsd: 1.5,
    predictedUsd: null,
    forecastUsd: null,
    budgetUsd: 20,
    budgetMinutes: null,
    attention: [],
    seq: 1,
    prompt: 'Add tags',
    isLocal: true,
    criteria: [],
    assumptions: [],
    answers: [],
    calls: [],
    branches: [],
    misfits: [],
    waivers: [],
    caveats: [],
    drafts: [],
    waits: [],
    notices: [],
    unconfirmedUsd: 0,
    activeMinutes: 1.5,
    waitedMinutes: 0,
    scores: null,
    skipped: [],
    diffstat: null,
    isExportable: false,
    partial: null,
    issue: null,
    pullRequest: null,
    nodes: [node('root')],
    ...fields,
  };
}

/** Clears the screen, sets the title, rings, returns the carriage and reverses the text. */
export const HOSTILE = 'a\x1b[2J\x1b]0;owned\x07\x9b1m\r\u202e\x1bPb';
export const CONTROL = /(?!\n)[\p{Cc}\u202e]/u;
