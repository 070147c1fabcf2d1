export { isLoopback, localUrl } from './address';
export * from './paths';
export * from './project-file';
export * from './settings';
export * from './setup-error';
export { tokenFrom } from './token';
export { parseYaml } from './yaml';
export { type Endpoint, webhookVariable } from './webhooks';
export { machineId } from './machine';
