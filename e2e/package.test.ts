// The package that the command under test comes from. In CI that is the installed tarball.
import { readdirSync, readFileSync, realpathSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { dirname, join, posix } from 'node:path';
import { tempDir } from '@echelon/testing';
import { beforeAll, describe, expect, it } from '@jest/globals';
import { execa } from 'execa';
import { BIN } from './support/bin';
import { mock, person, script } from './support/person';
import { filesOn, makeRepository, writeFiles } from './support/repository';
import { leaf } from './support/stack';

const ROOT = dirname(dirname(realpathSync(BIN)));
const ONE_LEAF = { root: { children: [leaf('a')] } };
const read = (path) => readFileSync(join(ROOT, path), 'utf8');
const manifest = JSON.parse(read('package.json'));

const importsIn = (code) =>
  [...code.matchAll(/(?:^(?:import|export|\}) .*?from |^import |\bimport\()"([^"\n]+)"/gm)].map(
    ([, name]) => name,
  );

describe('the tarball', () => {
  let packed;
  beforeAll(async () => {
    // A copy without scripts, so that nothing is built under the other tests.
    const copy = tempDir();
    const parts = readdirSync(ROOT).filter((name) => manifest.files.includes(name));
    await execa('cp', ['-R', ...parts, copy], { cwd: ROOT });
    writeFiles(copy, { 'package.json': JSON.stringify({ ...manifest, scripts: {} }) });
    const { stdout } = await execa('npm', ['pack', '--dry-run', '--json'], { cwd: copy });
    [packed] = Object.values(JSON.parse(stdout));
  });

  const reachable = () => {
    const scripts = new Set([manifest.bin.echelon, 'dist/launcher.js']);
    const packages = new Set();
    for (const path of scripts) {
      for (const name of importsIn(read(path))) {
        if (name.startsWith('.')) scripts.add(posix.join('dist', name));
        else if (!isBuiltin(name)) packages.add(/^(@[^/]+\/)?[^/]+/.exec(name)[0]);
      }
    }
    return { scripts, packages };
  };

  it('holds the scripts of this build, with no leftovers, and stays small', () => {
    const inDist = packed.files
      .map(({ path }) => path)
      .filter((path) => /^dist\/[^/]+$/.test(path));

    expect(inDist.sort()).toEqual([...reachable().scripts].sort());
    expect(packed.size).toBeLessThan(4_000_000);
  });

  it('declares every package that it imports', () => {
    const declared = { ...manifest.dependencies, ...manifest.optionalDependencies };
    const { packages } = reachable();

    expect(packages).toContain('bullmq');
    // Nest asks for these only for features that Echelon does not use.
    expect([...packages].filter((name) => !(name in declared)).sort()).toEqual([
      '@fastify/static',
      '@nestjs/microservices',
      'class-transformer',
      'class-validator',
    ]);
  });
});

describe('a global install from a git URL', () => {
  // The real hook, in a package that has nothing to download and little to build.
  const repo = makeRepository({
    'package.json': JSON.stringify({
      ...{ name: 'echelon', version: '1.0.0', type: 'module', files: ['built'] },
      scripts: { prepare: manifest.scripts.prepare },
    }),
    'scripts/package.js': readFileSync(new URL('../scripts/package.js', import.meta.url), 'utf8'),
    'scripts/prepare.js': `import fs from 'node:fs';
      export const prepare = () => fs.writeFileSync('built', 'yes');`,
  });
  const install = (HOME, ...flags) =>
    execa(
      'npm',
      ['install', '-g', '--offline', '--prefix', HOME, ...flags, `git+file://${repo.path}`],
      {
        ...{ cwd: HOME, env: { HOME, PATH: process.env.PATH }, extendEnv: false, reject: false },
      },
    );

  it('is refused without --install-links, and built with it', async () => {
    const prefix = tempDir();
    const refused = await install(prefix);

    expect([refused.failed, refused.stderr]).toEqual([
      true,
      expect.stringContaining('add --install-links'),
    ]);
    expect((await install(prefix, '--install-links')).failed).toBe(false);
    expect(readFileSync(join(prefix, 'lib/node_modules/echelon/built'), 'utf8')).toBe('yes');
  });
});

describe('the command', () => {
  const { home, echelon } = person();

  it('starts as a program of its own', async () => {
    expect((await execa(BIN, ['--version'], { cwd: home })).stdout).toBe(manifest.version);
  });

  it('delivers a branch, and serves every file of the dashboard', async () => {
    const serving = echelon(['serve', '--port', '0']);
    const [, url] = await serving.says(/Echelon is up at (\S+)/);
    await script(ONE_LEAF);

    const run = JSON.parse((await echelon(['run', 'Add a', '--json'])).stdout);
    expect(filesOn(run)).toMatchObject({ 'a.txt': 'a\n' });
    expect(run.spentUsd).toBeCloseTo(mock.billedUsd(), 8);

    const paths = new Set(['/']);
    for (const path of paths) {
      const response = await fetch(url + path);
      expect([path, response.status]).toEqual([path, 200]);
      const names = (await response.text()).match(/[\w-]+-[A-Z\d]{8}\.(js|css|svg|woff2)\b/g);
      for (const name of names ?? []) paths.add(`/assets/${name}`);
    }
    const kinds = new Set([...paths].map((path) => posix.extname(path)));
    expect([...kinds].sort()).toEqual(['', '.css', '.js', '.svg', '.woff2']);
    // The API's page is the one part that comes from a package's own files.
    expect((await fetch(`${url}/docs/swagger-ui-bundle.js`)).status).toBe(200);
    serving.kill();
    await serving;
  });
});
