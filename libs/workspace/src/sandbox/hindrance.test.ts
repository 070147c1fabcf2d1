import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { tempDir, until } from '@echelon/testing';
import { afterAll, afterEach, expect, it, jest } from '@jest/globals';
import { HindranceError } from '../hindrance';
import { Sandbox } from './index';

const sandbox = new Sandbox({ enabled: false, allowedHosts: [], hidden: [] });
const limits = { readable: [], writable: true, timeoutMs: 60_000, maxOutputBytes: 1000 };
afterEach(() => jest.restoreAllMocks());
afterAll(() => sandbox.close());

/** The wall clock jumps by an hour while the command runs, as it does in a sleep. */
async function acrossSleep(ending) {
  const dir = tempDir();
  const command = `touch started; until [ -e go ]; do sleep 0.01; done; ${ending}`;
  const result = sandbox.run(command, { ...limits, dir, signal: new AbortController().signal });
  await until(() => existsSync(join(dir, 'started')), 'the command to start');
  const now = Date.now;
  jest.spyOn(Date, 'now').mockImplementation(() => now() + 3_600_000);
  writeFileSync(join(dir, 'go'), '');
  return result;
}

it('voids the failure of a command that the machine slept through', async () => {
  await expect(acrossSleep('false')).rejects.toThrow(HindranceError);
});

it('keeps its success, and counts the sleep against no time limit', async () => {
  expect(await acrossSleep('sleep 1.2')).toMatchObject({ exitCode: 0, timedOut: false });
});
