export { openCluster } from './cluster';
export * from './local-postgres';
