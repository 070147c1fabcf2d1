export * from './paths';
export * from './settings';
export * from './setup-error';
export * from './token';
