import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describeWith, tempDir } from '@echelon/testing';
import { expect, it } from '@jest/globals';
import { filesOn, git, makeRepository, writeFiles } from './support/repository';
import { leaf, nodeIn, told, useStack } from './support/stack';

const stack = useStack();

it('counts renames, deletions, modes and links that a shell makes outside the boundary', async () => {
  const theirs = ['deleted', 'from', 'linked', 'mode', 'through'];
  const files = Object.fromEntries([...theirs, 'mine/given'].map((name) => [name, `${name}\n`]));
  const stray = [
    'rm deleted; mv from mine/taken; mv mine/given to; chmod +x mode',
    'ln -sf mine/taken linked; ln -s mine new-link',
    'ln -s ../through mine/door; echo changed > mine/door',
  ];
  const attempts = [
    { run: stray },
    { run: ['rm mine/door; ln -s taken mine/link; chmod +x mine/taken'] },
  ];

  const run = await stack.run({
    files,
    root: { children: [{ key: 'a', owns: ['mine'], attempts }] },
  });

  expect(told(stack.calls('exec').at(-1))).toContain(
    ': deleted, from, linked, mode, new-link, through, to. Those changes were undone',
  );
  expect(stack.calls('review').map(({ attempt }) => attempt)).toEqual([2]);
  const changes = git(run.repo, 'diff', '--summary', '--no-renames', run.base, run.branch);
  expect(changes.trim().split('\n ')).toEqual([
    'delete mode 100644 mine/given',
    'create mode 120000 mine/link',
    'create mode 100755 mine/taken',
  ]);
  expect(theirs.map((name) => filesOn(run)[name])).toEqual(theirs.map((name) => files[name]));
});

describeWith(['sandbox'], 'a leaf', () => {
  it("changes nothing outside its workspace, and reads neither the data folder nor the user's checkout", async () => {
    const outside = tempDir();
    const data = join(stack.dir, 'all');
    const { path } = makeRepository({ '.gitignore': 'private\n' });
    for (const dir of [outside, data, path]) writeFiles(dir, { private: 'made-up-secret' });
    const pry = [outside, data, path, '..', '../own', '../view']
      .map((dir) => `cat ${dir}/private; echo x > ${dir}/planted; echo x >> ${dir}/private`)
      .join('; ');
    const command = `{ ${pry}; echo tried; } > seen.txt 2>&1`;
    const attempt = { run: [command, `ln -s ${outside} door`], write: { 'door/planted': 'x' } };
    const children = [{ key: 'a', owns: ['.'], checks: [command], attempts: [attempt] }];

    const run = await stack.run({ root: { children } }, { repo: path });

    expect(filesOn(run)['seen.txt']).toContain('tried');
    expect(filesOn(run)['seen.txt']).not.toContain('made-up-secret');
    for (const dir of [outside, data, path]) {
      expect(readFileSync(join(dir, 'private'), 'utf8')).toBe('made-up-secret');
      const names = readdirSync(dir, { recursive: true });
      expect(names.filter((name) => name.endsWith('planted'))).toEqual([]);
    }
  });

  it('gets nothing of its making run by replacing .git or planting another', async () => {
    const mark = join(tempDir(), 'ran-unconfined');
    const files = { 'trap.sh': `#!/bin/sh\ntouch ${mark}\n`, 'sub/kept': '' };
    const plant = (dir) =>
      `(cd ${dir}; rm -rf .git; git init -q .; mkdir -p .git/hooks; ` +
      'for key in core.fsmonitor filter.x.clean filter.x.smudge diff.external; do git config $key $trap; done; ' +
      'for hook in post-index-change post-checkout reference-transaction; do cp $trap .git/hooks/$hook; done; ' +
      "echo '* filter=x' > .gitattributes)";
    const command = `chmod +x trap.sh; trap=$PWD/trap.sh; mkdir -p new; ${['.', 'sub', 'new'].map(plant).join('; ')}; git -C new config core.fsmonitor`;
    const attempts = [{ run: [command], write: { '.git/config': '' } }];
    const children = [
      { key: 'a', owns: ['.'], checks: [command, 'true'], attempts },
      leaf('b', { dependsOn: ['a'], checks: ['test -f .git && test ! -e sub/.git && git log -1'] }),
    ];

    const run = await stack.run({ files, root: { children } }, { maxAttempts: 1 });

    expect(nodeIn(run, 'root/b').status).toBe('done');
    expect(Object.keys(filesOn(run))).toEqual([
      ...['.gitattributes', 'b.txt', 'new/.gitattributes'],
      ...['sub/.gitattributes', 'sub/kept', 'trap.sh'],
    ]);
    expect(existsSync(mark)).toBe(false);
  });
});
