import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describeWith, startNpmRegistry, tempDir } from '@echelon/testing';
import { expect, it } from '@jest/globals';
import { contents, write } from '../../test/git/world';
import { run, signal, useProjects } from '../../test/project-rig';
import { showsReads } from './inputs';

const rig = useProjects();
const { world } = rig;
/** Each time that it really runs, it leaves another text. */
const stamp = (file = 'stamp') => `echo $$ $RANDOM$RANDOM > ${file}`;
// Elsewhere every difference between two trees makes setup run again.
const seesReads = await showsReads(tempDir());

describeWith(['sandbox'], 'the setup cache', () => {
  it('runs setup once for sixteen workspaces that start together', async () => {
    const { start } = await world.imported({ a: '' });
    const all = Array.from({ length: 16 }, () =>
      rig.outputAt(start, { setup: [stamp()] }, 'cat stamp'),
    );

    const stamps = new Set(await Promise.all(all));

    expect([...stamps]).toEqual([expect.stringMatching(/^\d+ \d+$/)]);
  });

  it.each([
    ['a file that it read', { manifest: 'new' }, true],
    ['a file that it linked to', { linked: 'new' }, true],
    ['a new file in a folder that it listed', { 'listed/b': '' }, true],
    ['a new folder in a folder that it listed', { 'listed/deep/b': '' }, true],
    ['a file gone from a folder that it listed', { 'listed/a': null }, true],
    ['a new file that its script asks about', { 'src/optional': '' }, true],
    ['a new file that tools look for', { '.npmrc': '' }, true],
    ['a file that it did not read', { 'src/a': 'new' }, !seesReads],
    ['a new file elsewhere', { 'src/b': '', c: '' }, !seesReads],
  ])('after %s (%j), runs it again: %s', async (_, edit, runsAgain) => {
    const { start } = await world.imported({
      'setup.sh': `cat manifest; ln linked copy; ls listed; test -e src/optional; ${stamp()}`,
      ...{ manifest: '', linked: '', 'listed/a': '', 'listed/z': '', 'src/a': '' },
    });
    const project = { setup: ['bash setup.sh'] };

    const before = await rig.outputAt(start, project, 'cat stamp');
    const after = await rig.outputAt(await world.edit(start, edit), project, 'cat stamp');

    expect(after !== before).toBe(runsAgain);
  });

  it('keeps an install while it builds changed sources again, also through git', async () => {
    const { start } = await world.imported({ source: 'old' });
    const project = { setup: [stamp(), 'cp source built', 'git show HEAD:source > shown'] };
    const outputs = async (revision) =>
      (await rig.outputAt(revision, project, 'cat stamp built shown')).split('\n');

    const before = await outputs(start);
    const after = await outputs(await world.edit(start, { source: 'new' }));

    expect([before[1], after[1]]).toEqual(['oldold', 'newnew']);
    expect(after[0] === before[0]).toBe(seesReads);
  });

  it('gives each workspace its own copy, and its own HOME, with paths that lead into it', async () => {
    const { start } = await world.imported({ 'src/a': 'old' });
    const setup = [
      `mkdir deps; ln -s "$PWD/src" deps/link; printf '\\0%s' "$PWD" > deps/path; echo kept > ~/tool`,
    ];
    await rig.outputAt(start, { setup }, 'echo spoilt | tee deps/path > ~/tool');

    const workspace = await rig.open(await world.edit(start, { 'src/a': 'new' }), { setup });
    const { output } = await run(workspace, 'cat deps/link/a ~/tool deps/path');

    expect(output).toBe(`newkept\n\0${workspace.dir}`);
    await workspace.release();
    expect(await rig.outputAt(start, { setup: ['true'] }, 'cat ~/tool')).toContain('No such file');
  });

  it('lets later commands call by name a program that setup installed in HOME', async () => {
    const { start } = await world.imported({
      'tool/package.json': '{ "name": "greet", "version": "1.0.0", "bin": "greet.sh" }',
      'tool/greet.sh': '#!/bin/sh\necho hello',
    });
    const setup = [
      'npm install -g --offline --install-links --prefix ~/.local ./tool',
      'greet > a',
    ];

    expect(await rig.outputAt(start, { setup }, 'cat a; sh -c greet')).toBe('hello\nhello');
  });

  it("leaves package managers' downloads out of each copy", async () => {
    const { start } = await world.imported({ a: '' });
    const store = '.local/share/pnpm/store/v10';
    const setup = [
      `cd; for dir in .cache/yarn ${store}/{files,links}; do mkdir -p $dir; touch $dir/a; done`,
    ];

    expect(await rig.outputAt(start, { setup }, 'cd; find . -name a')).toBe(`./${store}/links/a`);
  });

  it('follows no link that an agent left where setup puts its files', async () => {
    const { start } = await world.imported({ 'lib/a': '' });
    const outside = tempDir();
    const workspace = await rig.open(start, { setup: ['touch lib/made'] });
    await rig.sandbox.run(`rm -r lib; ln -s ${outside} lib`, {
      ...{
        dir: workspace.dir,
        readable: [],
        writable: true,
        timeoutMs: 60_000,
        maxOutputBytes: 99,
        signal,
      },
    });

    await workspace.prepare(signal);

    expect(readdirSync(outside)).toEqual([]);
  });

  it('stays under its cap', async () => {
    await rig.start({ maxBytes: 250_000 });
    const { start } = await world.imported({ a: '' });

    for (const name of ['b', 'c', 'd', 'e']) {
      const setup = [`head -c 100000 /dev/urandom > ${name}`];
      expect(await rig.outputAt(start, { setup }, `wc -c < ${name}`)).toBe('100000');
    }

    const kept = contents(world.path('a/setups'));
    const names = Object.keys(kept).filter((path) => path.includes('/files/'));
    expect(names.map((path) => path.at(-1)).sort()).toEqual(['d', 'e']);
  });

  it('goes on for the others when the step that began it is aborted', async () => {
    const { start } = await world.imported({ a: '' });
    const project = { setup: ['sleep 0.5; touch made'] };
    const [first, second] = [await rig.open(start, project), await rig.open(start, project)];

    const aborted = first.prepare(AbortSignal.timeout(300)).catch((error) => error.name);
    await second.prepare(signal);

    expect(await aborted).toBe('TimeoutError');
    expect(existsSync(join(second.dir, 'made'))).toBe(true);
  });

  it('resolves npm workspaces and a `prepare` build inside the workspace, from a mirror', async () => {
    const registry = await startNpmRegistry();
    await rig.start({ allowedHosts: [registry.host], mirrors: { npm: registry.url } });
    const { start } = await world.imported({
      'package.json': JSON.stringify({
        workspaces: ['packages/*'],
        dependencies: { answer: '1.0.0' },
        scripts: { prepare: 'cp source built' },
      }),
      'packages/lib/package.json': '{ "name": "lib", "version": "1.0.0" }',
      'packages/lib/index.js': 'module.exports = "a"',
      source: 'b',
    });
    const project = { setup: ['npm install --no-audit'] };
    const print = `node -p 'require("answer") + require("lib") + fs.readFileSync("built")'`;
    const installs = () => registry.requests.filter((path) => path.endsWith('.tgz')).length;

    try {
      expect(await rig.outputAt(start, project, print)).toBe('42ab');
      const edited = await world.edit(start, { 'packages/lib/index.js': 'module.exports = "c"' });
      expect(await rig.outputAt(edited, project, print)).toBe('42cb');
      expect(installs()).toBe(seesReads ? 1 : 2);
      expect(await rig.outputAt(await world.edit(edited, { source: 'd' }), project, print)).toBe(
        '42cd',
      );
    } finally {
      registry.close();
    }
  });
});

describeWith(['sandbox', 'python'], 'Python', () => {
  it('has its virtualenv and editable paths in the workspace, and asks the mirror', async () => {
    const index = await startNpmRegistry();
    await rig.start({ allowedHosts: [index.host], mirrors: { pypi: `${index.url}/simple` } });
    const { start } = await world.imported({ 'src/app.py': 'print("old")' });
    const setup = [
      'python3 -m venv .venv; cd .venv/lib/*/site-packages; echo "$OLDPWD/src" > app.pth',
    ];
    await rig.outputAt(start, { setup }, 'true');

    const workspace = await rig.open(await world.edit(start, { 'src/app.py': 'print("new")' }), {
      setup,
    });
    const { output } = await run(
      workspace,
      '. .venv/bin/activate; python -m app; pip --version; pip download --retries 0 made-up',
    ).finally(index.close);

    expect(output).toMatch(/^new\npip /);
    expect(output).toContain(`from ${workspace.dir}/.venv/`);
    expect(index.requests).toContain('/simple/made-up/');
  });
});

describeWith(['sandbox'], "an agent's workspace", () => {
  it("captures neither setup's files nor brought ones, and blames nobody for them", async () => {
    const { start } = await world.imported({ 'src/a': '', lock: 'old' });
    const workspace = await rig.open(
      start,
      { setup: ['mkdir deps src/gen; touch deps/a src/gen/{a,b}; echo new > lock'] },
      { files: [{ path: 'src/.env', base64: '', isExecutable: false }] },
    );

    const { exitCode } = await run(
      workspace,
      'cat src/.env && echo x | tee deps/{a,b} src/gen/{a,b,c} stray',
    );
    workspace.claim('src/gen/b');
    const captured = await workspace.capture({
      message: '',
      keep: (path) => path.startsWith('src/'),
    });

    expect(exitCode).toBe(0);
    expect(captured).toMatchObject({ paths: ['src/gen/b', 'src/gen/c'], dropped: ['stray'] });
  });

  it('is set up for the files as they are, or else as they were, and says so', async () => {
    const { start } = await world.imported({ 'setup.sh': 'echo base > made' });
    const prepared = async (revision, files) => {
      const workspace = await rig.open(revision, { setup: ['bash setup.sh'] });
      write(workspace.dir, files);
      const trouble = await workspace.prepareForAgent(signal);
      return [readFileSync(join(workspace.dir, 'made'), 'utf8'), trouble];
    };
    const broken = { 'setup.sh': 'echo no luck; exit 3' };
    const mended = ['base\n', expect.stringContaining('exited with code 3.\nno luck')];

    expect(await prepared(start, { 'setup.sh': 'echo draft > made' })).toEqual(['draft\n', null]);
    expect(await prepared(start, broken)).toEqual(mended);
    expect(await prepared(await world.edit(start, broken), {})).toEqual(mended);
  });

  it('is set up again after a checkpoint is restored', async () => {
    const { start } = await world.imported({ source: 'old' });
    const workspace = await rig.open(start, { setup: ['cp source built'] });
    await run(workspace, 'printf new > source');
    const { id, paths } = await workspace.capture({ message: 'Checkpoint' });

    await workspace.restore(id);
    await workspace.prepareForAgent(signal);

    expect(paths).toEqual(['source']);
    expect((await run(workspace, 'cat built')).output).toBe('new');
  });

  it('stores no file, link, name or message that holds a secret', async () => {
    const { start } = await world.imported({ tracked: '' });
    const value = 'made-up-0123456789';
    const brought = { variables: { KEY: value }, secrets: [{ name: 'KEY', value }] };
    const workspace = await rig.open(start, {}, brought);
    await run(
      workspace,
      'echo $KEY > tracked; ln -s $KEY link; touch $KEY fine; echo $KEY | base64 > coded; ' +
        '{ head -c 65530 /dev/zero; echo $KEY; } > large',
    );

    const captured = await workspace.capture({ message: `Use ${value}` });

    expect(captured).toMatchObject({ paths: ['fine'], dropped: [] });
    expect(workspace.leakWarning).toContain('tracked (KEY)');
    const records = [...world.store.objects.values()].map(({ record }) => record);
    expect(records.join() + workspace.leakWarning).not.toContain(value);
  });
});
