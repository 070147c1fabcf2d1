// Reads and writes a showcase's files. This runs outside the sandbox, on folders that commands have
// shaped, so every path is resolved before it is trusted.
import { mkdir, readdir, readFile, realpath, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join, posix } from 'node:path';
import {
  ARTIFACT_LIMITS,
  ENTRY_PAGE,
  listSome,
  type Recipe,
  THROWAWAY_FOLDER,
} from '@echelon/domain';
import type { Artifact } from '@echelon/store';
import { isWithin } from '@echelon/workspace';
import { BuildFailure } from './build-failure';

const MEGABYTE = 1024 * 1024;
/** Links between folders can make a small tree endless without adding a file. */
const MAX_ENTRIES = 10 * ARTIFACT_LIMITS.files;

/** The files of a folder of static output, and the names of those that were left out. */
export async function collectSite(
  checkout: string,
  folder: string,
): Promise<{ files: Artifact[]; leftOut: string[] }> {
  const root = await resolveWithin(await realpath(checkout), join(checkout, folder));
  if (root === null || !(await stat(root)).isDirectory()) {
    throw new BuildFailure(`After the build, "${folder}" is not a folder inside the checkout.`);
  }
  const files: Artifact[] = [];
  const leftOut: string[] = [];
  const { fileMegabytes, totalMegabytes } = ARTIFACT_LIMITS;
  const tooMuch = (what: string): BuildFailure =>
    new BuildFailure(`"${folder}" holds ${what}. Name a folder with only what the page needs.`);
  let totalBytes = 0;
  let entries = 0;

  const walk = async (dir: string, prefix: string, above: string[]): Promise<void> => {
    for (const name of (await readdir(dir)).filter((entry) => entry !== '.git').sort()) {
      if (++entries > MAX_ENTRIES) throw tooMuch(`over ${MAX_ENTRIES} files, folders and links`);
      const path = prefix + name;
      const real = await resolveWithin(root, join(dir, name));
      const found = real === null || above.includes(real) ? null : await stat(real);
      if (real && found?.isDirectory()) {
        await walk(real, `${path}/`, [...above, real]);
      } else if (real && found?.isFile()) {
        totalBytes += found.size;
        if (files.length === ARTIFACT_LIMITS.files) throw tooMuch(`over ${files.length} files`);
        if (found.size > fileMegabytes * MEGABYTE)
          throw tooMuch(`${path}, over ${fileMegabytes} MB`);
        if (totalBytes > totalMegabytes * MEGABYTE) throw tooMuch(`over ${totalMegabytes} MB`);
        files.push({ path, bytes: await readFile(real) });
      } else {
        leftOut.push(path);
      }
    }
  };
  await walk(root, '', [root]);
  checkEntryPage(folder, files);
  return { files, leftOut };
}

export async function readText(checkout: string, path: string, maxBytes: number): Promise<string> {
  const real = await resolveWithin(await realpath(checkout), join(checkout, path));
  const found = real === null ? null : await stat(real);
  if (real === null || !found?.isFile()) {
    throw new BuildFailure(`After the build, "${path}" is not a file inside the checkout.`);
  }
  if (found.size > maxBytes) throw new BuildFailure(`"${path}" is over ${maxBytes} bytes.`);
  return new TextDecoder().decode(await readFile(real));
}

/** Call it before any command has run. The folder is made anew, so no link can lie in it. */
export async function writeThrowaway(
  checkout: string,
  files: Recipe<'throwaway-ui'>['files'],
): Promise<void> {
  const folder = join(checkout, THROWAWAY_FOLDER);
  await rm(folder, { recursive: true, force: true });
  await mkdir(folder);
  for (const { path, content } of files) {
    try {
      await mkdir(dirname(join(folder, path)), { recursive: true });
      await writeFile(join(folder, path), content, { flag: 'wx' });
    } catch (error) {
      const { code = '' } = error as NodeJS.ErrnoException;
      if (!['EEXIST', 'EISDIR', 'ENOTDIR', 'ENAMETOOLONG'].includes(code)) throw error;
      throw new BuildFailure(`Cannot write "${path}" (${code}). Give each file a path of its own.`);
    }
  }
}

/** Null if the path leads nowhere, or out of `root`. */
async function resolveWithin(root: string, path: string): Promise<string | null> {
  const real = await realpath(path).catch(() => null);
  return real !== null && isWithin(real, root) ? real : null;
}

/** A build can succeed and still leave a blank page, most often for want of relative addresses. */
function checkEntryPage(folder: string, files: Artifact[]): void {
  const entry = files.find(({ path }) => path === ENTRY_PAGE);
  if (!entry) throw new BuildFailure(`After the build, "${folder}" has no ${ENTRY_PAGE}.`);

  const stored = new Set(files.flatMap(({ path }) => [path, encodeURI(path)]));
  const source = entry.bytes.toString().replace(/<!--[^]*?(?:-->|$)/g, '');
  const missing = [...source.matchAll(/<script\s[^<>]*|<link\s[^<>]*/gi)]
    .filter(([tag]) => /^<script|stylesheet/i.test(tag))
    .flatMap(([tag]) => /\s(?:src|href)=["']?([^"'\s?#]+)/i.exec(tag)?.[1] ?? [])
    .filter((address) => !/^(\w+:|\/\/)/.test(address) && !stored.has(posix.normalize(address)));
  if (missing.length > 0) {
    throw new BuildFailure(
      `${ENTRY_PAGE} loads ${listSome(missing, 5)}, which a browser would not find. The folder is ` +
        'served under a long path, so each address must be relative, and name a file inside it.',
    );
  }
}
