export { seedCluster } from './cluster';
export { freePort } from './free-port';
export * from './git-server';
export { startPostgres, type TestPostgres } from './postgres';
export { describeWith, findChromium, hasProgram, type Program } from './programs';
export { startRedis, type TestRedis } from './redis';
export { tempDir } from './temp-dir';
export { until } from './until';
export * from './npm-registry';
