export * from './affinity';
export * from './attestation';
export * from './coverage';
export * from './fleet-view';
export * from './model-limit';
export * from './waits';
