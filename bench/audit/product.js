import { resolve } from 'node:path';
import { build } from 'esbuild';

// The product's own modules, compiled in memory.
const { outputFiles } = await build({
  stdin: {
    contents: `
      export { audit, auditedAs, isBlocking } from './libs/domain/src/audit';
      export { auditSnapshots } from './libs/workspace/src/git/audit';
      export { operatorGit } from './libs/workspace/src/git/environment';
      export { FileTree } from './libs/workspace/src/git/file-tree';`,
    resolveDir: resolve(import.meta.dirname, '../..'),
  },
  bundle: true,
  format: 'esm',
  platform: 'node',
  write: false,
});
const product = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);

export const { audit, auditedAs, auditSnapshots, FileTree, isBlocking } = product;

export async function openRepository(path) {
  const git = product.operatorGit();
  const gitDir = await git.line(['-C', resolve(path), 'rev-parse', '--absolute-git-dir']);
  return git.with({ GIT_DIR: gitDir });
}
