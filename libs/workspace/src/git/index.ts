export { ChangeConflictError, RepositoryError } from './errors';
export { findLocalStart } from './local-start';
export { Repositories } from './repositories';
export type { Workspace } from './workspace';
export { Workspaces } from './workspaces';
