export * from './dashboard/audience';
export * from './gateway.module';
export * from './http/configure';
