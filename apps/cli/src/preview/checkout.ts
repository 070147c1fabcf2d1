import { mkdtempSync, rmSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { SetupError } from '@echelon/settings';
import { execa, type Result } from 'execa';
import { tell } from '../view/output';
import { previewEnvironment } from './environment';

const SHA1_LENGTH = 40;

interface Source {
  /** Where the base commit is to be had. It is only read. */
  repo: string;
  base: string;
  bundle: Blob;
  commit: string;
}

/** A repository of its own at the commit, in a folder that goes when this process exits. */
export async function checkOut(source: Source, signal: AbortSignal): Promise<string> {
  const { repo, base, bundle, commit } = source;
  const folder = mkdtempSync(join(tmpdir(), 'echelon-preview-'));
  process.once('exit', () => {
    try {
      rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    } catch {
      tell(`warning: Could not remove all of ${folder}. Remove it yourself.`);
    }
  });
  const dir = join(folder, 'checkout');
  const bundleFile = join(folder, 'preview.bundle');
  await mkdir(dir);
  await writeFile(bundleFile, bundle.stream());

  // Run from the person's own folder, against which --repo may be relative.
  const tryGit = async (...args: string[]): Promise<Result> => {
    const place = [`--git-dir=${join(dir, '.git')}`, `--work-tree=${dir}`];
    const result = await execa('git', [...place, '-c', 'core.hooksPath=/dev/null', ...args], {
      ...{ env: previewEnvironment(), extendEnv: false },
      ...{ cancelSignal: signal, reject: false },
    });
    signal.throwIfAborted();
    return result;
  };
  const git = async (...args: string[]): Promise<void> => {
    const { failed, message } = await tryGit(...args);
    if (failed) throw new Error(`Cannot check the preview out. ${message}`);
  };

  await git('init', `--object-format=${commit.length === SHA1_LENGTH ? 'sha1' : 'sha256'}`);
  // The bundle of a run that began with no commit needs no base.
  if ((await tryGit('bundle', 'verify', bundleFile)).failed) {
    const { failed, stderr } = await tryGit('fetch', '--depth=1', '--no-tags', '--', repo, base);
    if (failed) {
      throw new SetupError(
        `Cannot fetch ${base}, which the run started from, from ${repo}. Name a clone that has ` +
          `it with --repo. Git said: ${String(stderr)}`,
      );
    }
  }
  await git('bundle', 'unbundle', bundleFile);
  await git('switch', '--detach', '--', commit);
  return dir;
}
