import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { tempDir } from '@echelon/testing';
import { createEmpty, ChangeConflictError, Repositories, Workspaces } from '@echelon/workspace';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { CheckHandler } from './check.handler';

const objects = new Map();
const store = {
  describe: async (keys) =>
    new Map(keys.filter((key) => objects.has(key)).map((key) => [key, objects.get(key).record])),
  async put(key, record, source) {
    const chunks = [];
    for await (const chunk of source) chunks.push(chunk);
    objects.set(key, { record, bytes: Buffer.concat(chunks) });
  },
  async *read(keys) {
    for (const key of keys) yield { key, bytes: objects.get(key).bytes };
  },
};

describe('with no commands', () => {
  const workspaces = new Workspaces({ dir: tempDir(), store });
  // It is given no sandbox and no way to open a checkout, so using either would throw.
  const check = (changes) =>
    new CheckHandler(null, workspaces).handle({ task: { head: { base, changes }, commands: [] } });
  let base;

  async function change(text) {
    const workspace = await workspaces.open({ base, changes: [] });
    writeFileSync(join(workspace.dir, 'a.txt'), text);
    return (await workspace.capture({ message: 'Edit' })).id;
  }

  beforeAll(async () => {
    const repositories = new Repositories({ dir: tempDir(), store });
    const repo = tempDir();
    await createEmpty(repo);
    ({ base } = await repositories.import({ repo }));
  });
  afterAll(() => workspaces.close());

  it("passes the head's commit", async () => {
    const changes = [await change('one')];
    const { commit } = await workspaces.open({ base, changes });

    expect(await check(changes)).toEqual({ type: 'checked', commit, failure: null, flaky: [] });
  });

  it('lets a conflict between changes through', async () => {
    const changes = [await change('one'), await change('two')];

    await expect(check(changes)).rejects.toThrow(ChangeConflictError);
  });
});
