export * from './address';
export { withEvidence } from './evidence';
export * from './issue';
export * from './pull-request';
