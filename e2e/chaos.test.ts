import { fileURLToPath } from 'node:url';
import { describeWith } from '@echelon/testing';
import { expect, it } from '@jest/globals';
import { execaNode } from 'execa';

const HARNESS = fileURLToPath(new URL('../bench/chaos/main.js', import.meta.url));

describeWith(['linux', 'redis', 'sandbox'], 'the chaos harness', () => {
  it('finds every invariant kept in a few runs, under every kind of fault', async () => {
    const flags = '--runs 3 --parallel 3 --seed 1 --backend redis --quick'.split(' ');

    const { stdout } = await execaNode(HARNESS, flags, { timeout: 580_000 });

    expect(stdout).toContain('| Runs that met 5 faults or more | 3 of');
    expect(stdout).not.toMatch(/Fault: .* \| 0 \|/);
    expect(stdout).toContain('| Failures | 0 |');
  }, 600_000);
});
