export type { EndpointConfig } from '../config/webhooks';
export * from './message';
export * from './retry';
export * from './slack';
export * from './webhooks-view';
