export { authenticate } from './access/caller';
export { Keyring } from './access/keyring';
export * from './dashboard/audience';
export * from './gateway.module';
export * from './http/configure';
export { ProblemError, sendProblem } from './http/problems';
export { sendMetrics } from './operations/metrics.controller';
