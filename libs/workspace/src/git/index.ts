export { isolatedGit } from './environment';
export { createEmpty, holdsOnly } from './empty-repository';
export { ChangeConflictError, RepositoryError } from './errors';
export { findLocalStart } from './local-start';
export { Repositories } from './repositories';
export { Roots } from './roots';
export { withoutLogin } from './source';
export type { Workspace } from './workspace';
export { Workspaces } from './workspaces';
