export { ChangeConflictError, RepositoryError } from './errors';
export { Repositories } from './repositories';
export type { Workspace } from './workspace';
export { Workspaces } from './workspaces';
