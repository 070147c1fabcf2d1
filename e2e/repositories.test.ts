import { chmodSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { tempDir } from '@echelon/testing';
import { expect, it } from '@jest/globals';
import { filesOn, git, makeRepository, writeFiles } from './support/repository';
import { leaf, useStack } from './support/stack';

const stack = useStack();
const oneLeaf = { root: { children: [leaf('a')] } };

function snapshot(path) {
  const files = readdirSync(path, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((file) => !/\.git\/(objects|(logs\/)?refs\/heads\/echelon)\//.test(file));
  return Object.fromEntries(files.map((file) => [file, readFileSync(file, 'hex')]));
}

it('leaves hooks, stash, index and files byte for byte, and says what it left out', async () => {
  const { path } = makeRepository({ 'kept.txt': 'committed\n' });
  writeFiles(path, { 'kept.txt': 'stashed\n' });
  git(path, 'stash');
  writeFiles(path, { 'staged.txt': 'staged\n' });
  git(path, 'add', 'staged.txt');
  writeFiles(path, { 'kept.txt': 'unstaged\n' });
  const witness = join(tempDir(), 'a-hook-ran');
  for (const hook of [
    'reference-transaction',
    'pre-receive',
    'post-checkout',
    'post-index-change',
  ]) {
    writeFiles(path, { [`.git/hooks/${hook}`]: `#!/bin/sh\ntouch ${witness}\n` });
    chmodSync(join(path, '.git/hooks', hook), 0o755);
  }
  const before = snapshot(path);

  const run = await stack.run(oneLeaf, { repo: path });

  expect(snapshot(path)).toEqual(before);
  expect(existsSync(witness)).toBe(false);
  expect(filesOn(run)).toEqual({ 'a.txt': 'a\n', 'kept.txt': 'committed\n' });
  expect(run.notices).toEqual([expect.stringMatching(/uncommitted/i)]);
});

it('starts from the default branch whatever it is called, or from the ref asked for', async () => {
  const { path, head: decoy, commit } = makeRepository({}, 'trunk');
  git(path, 'branch', 'main');
  const trunk = commit({ 'trunk.txt': 'trunk\n' });
  const tips = (...refs) =>
    git(path, 'rev-parse', ...refs)
      .trim()
      .split('\n');

  const fromHead = await stack.run(oneLeaf, { repo: path });
  const fromMain = await stack.run(oneLeaf, { repo: path, ref: 'main' });

  expect(tips(`${fromHead.branch}^`, `${fromMain.branch}^`)).toEqual([trunk, decoy]);
  expect(tips('trunk', 'main', fromHead.branch)).toEqual([trunk, decoy, fromHead.commit]);
  expect(git(path, 'fsck', '--strict')).toBe('');
});

it('makes a new repository when none is named', async () => {
  const run = await stack.run(oneLeaf, { repo: undefined });

  expect(filesOn(run)).toEqual({ 'a.txt': 'a\n' });
});

it('pushes nothing to a URL, and offers the branch as a bundle', async () => {
  const remote = makeRepository({ 'kept.txt': 'kept\n' });
  const run = await stack.run(oneLeaf, { repo: `file://${remote.path}` });
  expect(git(remote.path, 'branch', '--list', 'echelon/*')).toBe('');

  const bundle = join(tempDir(), 'result.bundle');
  writeFileSync(bundle, Buffer.from(await (await stack.client.bundle(run.id)).arrayBuffer()));
  git(remote.path, 'fetch', bundle, `${run.branch}:${run.branch}`);

  expect(filesOn({ ...run, repo: remote.path })).toEqual({ 'a.txt': 'a\n', 'kept.txt': 'kept\n' });
});

it('refuses a repository that could not take the branch, before any model call', async () => {
  const { path } = makeRepository();
  git(path, 'branch', 'echelon');

  await expect(stack.submit(oneLeaf, { repo: path })).rejects.toMatchObject({
    problem: { errors: [{ field: 'repo', message: expect.stringMatching(/branch -m echelon/) }] },
  });
  expect(stack.mock.calls).toEqual([]);
});

it('keeps finished work when the branch cannot be made, and delivers it on a retry', async () => {
  const { path } = makeRepository();
  const block = () => void git(path, 'branch', '--force', 'echelon');
  // The model is first called after the import, and long before the delivery.
  const stuck = await stack.run(oneLeaf, { repo: path }, { reply: block });
  expect(stuck.attention).toMatchObject([{ kind: 'stuck', nodeId: 'root' }]);
  const calls = stack.mock.calls.length;

  git(path, 'branch', '-m', 'echelon', 'renamed');
  await stack.client.answer(stuck.id, stuck.attention[0].id, { action: 'retry' });

  expect(filesOn(await stack.atRest(stuck.id))).toEqual({ 'a.txt': 'a\n' });
  expect(stack.mock.calls).toHaveLength(calls);
});

it('carries any text through prompts, output and names', async () => {
  const prompt = "Nul \u0000, half a pair \ud83d, '); DROP TABLE runs; -- and </request>";
  const name = "-rf it's $(é).txt";
  const run = await stack.run({
    prompt,
    root: {
      children: [
        {
          key: 'a',
          title: 'Odd \u0000 title',
          checks: ["printf 'a\\0b\\377'"],
          attempts: [{ run: ["printf 'a\\0b\\377'"], write: { [name]: 'x\r\n' } }],
        },
      ],
    },
  });

  expect(run.prompt).toBe(prompt);
  expect(filesOn(run)).toEqual({ [name]: 'x\r\n' });
});
