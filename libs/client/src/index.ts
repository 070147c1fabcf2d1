export { Client, type RunPage } from './client';
export { ProblemError, UnreachableError } from './errors';
export type { FollowOptions, RunUpdate } from './follow';
export { signIn } from './sign-in';
