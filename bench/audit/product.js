import { resolve } from 'node:path';
import { fromSource } from '../support/bundle.js';

const product = await fromSource(`
  export { audit, auditedAs, isBlocking } from './libs/domain/src/audit';
  export { auditSnapshots } from './libs/workspace/src/git/audit';
  export { operatorGit } from './libs/workspace/src/git/environment';
  export { FileTree } from './libs/workspace/src/git/file-tree';`);

export const { audit, auditedAs, auditSnapshots, FileTree, isBlocking } = product;

export async function openRepository(path) {
  const git = product.operatorGit();
  const gitDir = await git.line(['-C', resolve(path), 'rev-parse', '--absolute-git-dir']);
  return git.with({ GIT_DIR: gitDir });
}
