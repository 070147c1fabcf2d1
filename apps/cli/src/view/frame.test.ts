import { describe, expect, it } from '@jest/globals';
import * as fc from 'fast-check';
import stringWidth from 'string-width';
import { CONTROL, HOSTILE, node, runView } from '../test/views';
import { BY_INTEREST } from './fold';
import { frame } from './frame';
import { unpainted } from './text';

describe('frame', () => {
  it('shows the whole of a tree that fits', () => {
    const nodes = [
      node('root', { status: 'running', tier: 'fable', spentUsd: 1.5 }),
      node('root/api', { kind: 'chunk', status: 'running', tier: 'opus', spentUsd: 0.75 }),
      node('root/api/store', { status: 'done', spentUsd: 0.05 }),
      node('root/api/routes', { status: 'running', detail: 'in review', attempts: 2 }),
      node('root/docs', { detail: 'after api' }),
    ];

    expect(frame(runView({ nodes }), { columns: 64, rows: 20 }, unpainted)).toEqual([
      '',
      '⠋ Title of root                                   fable    $1.50',
      '├ ⠋ Title of api                                   opus    $0.75',
      '│ ├ ✓ Title of store                             sonnet    $0.05',
      '│ └ ⠋ Title of routes  attempt 2, in review      sonnet         ',
      '└ · Title of docs  after api                     sonnet         ',
      '',
      '$1.50 of $20.00 · 1m 30s · 1/3 leaves done',
    ]);
  });

  it('shows drafts beside the nodes that exist, versions, and a forecast over the budget', () => {
    const children = ['a', 'b'].map((key) => ({ key, kind: 'leaf', title: `Drafted ${key}` }));
    const view = runView({
      nodes: [node('root', { version: 2 }), node('root/a')],
      drafts: [{ stepId: 's', nodeId: 'root', children }],
      forecastUsd: 30,
    });

    expect(frame(view, { columns: 90, rows: 20 }, unpainted).join('\n')).toMatch(
      /root {2}v2 .*\n├ · Title of a .*\n└ · Drafted b {2}draft[^]*0\/1 .*\$30.00 · over budget/,
    );
  });

  it('spells out a reason for waiting that its row cuts', () => {
    const detail = 'No model of tier "fable" is answering. The connection failed: no such host.';
    const view = runView({ nodes: [node('root', { status: 'waiting', detail })] });

    expect(frame(view, { columns: 80, rows: 20 }, unpainted)).toContain(detail);
  });

  it('keeps the work in hand of a thousand nodes in sight, and counts what it folds', () => {
    const chunks = Array.from({ length: 40 }, (_, chunk) => {
      const status = chunk < 30 ? 'done' : 'pending';
      return [
        node(`root/c${chunk}`, { kind: 'chunk', status }),
        ...Array.from({ length: 24 }, (_, leaf) => node(`root/c${chunk}/l${leaf}`, { status })),
      ];
    });
    const nodes = [node('root', { status: 'running' }), ...chunks.flat()];
    Object.assign(nodes[900]!, { status: 'running', title: 'Busy leaf' });
    Object.assign(nodes[990]!, { status: 'stuck', title: 'Stuck leaf' });

    const lines = frame(runView({ nodes }), { columns: 80, rows: 23 }, unpainted);

    expect(lines).toHaveLength(23);
    expect(lines.join('\n')).toMatch(/Busy leaf.*\n.*… 23 pending\n[^]*Stuck leaf[^]*… 2\d done/);
  });

  it('fits any tree to any terminal', () => {
    const anyNode = fc.record({
      up: fc.nat(3),
      status: fc.constantFrom(...BY_INTEREST),
      title: fc.constantFrom('x', '日本語のタイトル'.repeat(9), '🎉 done', 'two\nlines'),
      detail: fc.constantFrom(null, 'executing', 'why '.repeat(90)),
    });
    const anySize = fc.record({
      columns: fc.integer({ min: 1, max: 200 }),
      rows: fc.integer({ min: 1, max: 40 }),
    });

    fc.assert(
      fc.property(fc.array(anyNode, { maxLength: 80, size: 'max' }), anySize, (specs, size) => {
        const nodes = [node('root')];
        for (const [index, { up, ...fields }] of specs.entries()) {
          const last = nodes.at(-1)!.id.split('/');
          const parent = last.slice(0, Math.max(1, last.length - up));
          nodes.push(node([...parent, `n${index}`].join('/'), fields));
        }

        const lines = frame(runView({ nodes }), size, unpainted).join('\n').split('\n');

        expect(lines.length).toBeLessThanOrEqual(size.rows);
        expect(lines.filter((line) => stringWidth(line) > size.columns)).toEqual([]);
        if (size.rows >= 4 && size.columns >= 60) expect(lines[1]).toContain('Title of root');
      }),
      { numRuns: 50 },
    );
  });

  it("lets no escape through from a model's text", () => {
    const nodes = [node('root', { title: HOSTILE, detail: HOSTILE })];

    const lines = frame(runView({ nodes }), { columns: 80, rows: 9 }, unpainted);

    expect(lines.join('\n')).not.toMatch(CONTROL);
  });
});
