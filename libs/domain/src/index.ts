export * from './answers';
export * from './config/config';
export * from './config/prices';
export * from './money';
export * from './revision';
