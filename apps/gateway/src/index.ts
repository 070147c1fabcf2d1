export { authenticate } from './access/caller';
export { Keyring } from './access/keyring';
export { Rates } from './access/rates';
export * from './dashboard/audience';
export * from './gateway.module';
export * from './http/configure';
export { ProblemError, sendProblem } from './http/problems';
export { sendMetrics } from './operations/metrics.controller';
