export * from './machine';
export * from './models';
export * from './schema';
