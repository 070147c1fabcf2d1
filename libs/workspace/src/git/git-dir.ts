import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isolatedGit } from './environment';
import type { Git } from './git';

export type ObjectFormat = 'sha1' | 'sha256';

export function objectFormatOf(objectId: string): ObjectFormat {
  return objectId.length === 64 ? 'sha256' : 'sha1';
}

export function isObjectId(text: string): boolean {
  return /^([0-9a-f]{40}|[0-9a-f]{64})$/.test(text);
}

interface GitDirOptions {
  format: ObjectFormat;
  /** Given for a work tree's git dir, whose objects all lie elsewhere. */
  checkout?: { commit: string; objectsDir: string; ignoreCase: boolean };
  shallow?: string[];
  /** Marked as set up, so that `git submodule update --init` has nothing to write. */
  gitlinks?: { name: string | null }[];
}

/** Outranks every .gitattributes: a file is its blob, byte for byte, and no diff can be hidden. */
const ATTRIBUTES = '* -text !eol -filter -ident !working-tree-encoding !diff\n';

/**
 * Makes or rewrites a disposable git dir. Writing its few files is quicker than `git init`, and
 * holds the event loop for less time than handing each call to a thread.
 */
export function writeGitDir(path: string, options: GitDirOptions): Git {
  const { format, checkout, shallow = [], gitlinks = [] } = options;
  const config = [
    '[core]',
    `repositoryFormatVersion = ${format === 'sha1' ? 0 : 1}`,
    `bare = ${!checkout}`,
    `ignoreCase = ${checkout?.ignoreCase ?? false}`,
    'precomposeUnicode = true',
    'quotePath = false',
    'fsync = none',
    ...(format === 'sha1' ? [] : ['[extensions]', `objectFormat = ${format}`]),
    ...gitlinks.flatMap(({ name }) =>
      name === null ? [] : [`[submodule "${name.replace(/["\\]/g, '\\$&')}"]`, 'url = /dev/null'],
    ),
  ];
  const files = {
    config: `${config.join('\n')}\n`,
    HEAD: `${checkout?.commit ?? 'ref: refs/heads/main'}\n`,
    'info/attributes': ATTRIBUTES,
    ...(checkout && { 'objects/info/alternates': `${checkout.objectsDir}\n` }),
    ...(shallow.length > 0 && { shallow: `${shallow.join('\n')}\n` }),
  };

  for (const name of ['objects/info', 'refs', 'info'])
    mkdirSync(join(path, name), { recursive: true });
  for (const [name, text] of Object.entries(files)) {
    // On ext4, a file that is truncated and written again is flushed to the disk.
    rmSync(join(path, name), { force: true });
    writeFileSync(join(path, name), text);
  }
  return isolatedGit().with({ GIT_DIR: path });
}
