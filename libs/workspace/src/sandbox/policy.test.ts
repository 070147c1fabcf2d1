import { mkdirSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { runInThisContext } from 'node:vm';
import { tempDir } from '@echelon/testing';
import { expect, it } from '@jest/globals';
import { filesystemPolicy } from './policy';
import { withScratch } from './scratch';

// As on macOS, where it lies in a system folder that commands may read.
it('hides a temporary folder that is behind a link, and too long for a socket', async () => {
  const root = tempDir();
  const tmp = join(root, 'T'.repeat(60));
  mkdirSync(tmp);
  symlinkSync(tmp, join(root, 'link'));
  const access = { dir: tempDir(), readable: [], writable: true };
  const toolchains = { env: {}, readable: [], credentials: [] };
  // Node reads the real environment, and Jest gives a test only a copy.
  const { env } = runInThisContext('process');
  const before = tmpdir();
  env.TMPDIR = join(root, 'link');

  await withScratch('true', async (scratch) => {
    const { denyRead } = await filesystemPolicy({ access, hidden: [], scratch, toolchains });

    expect(scratch.tmp.length).toBeLessThan(50);
    expect(denyRead).toContain(tmp);
  }).finally(() => (env.TMPDIR = before));
});
