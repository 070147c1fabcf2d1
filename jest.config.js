import { availableParallelism } from 'node:os';

export default {
  roots: ['<rootDir>/apps', '<rootDir>/libs', '<rootDir>/e2e', '<rootDir>/bench/chaos'],
  testMatch: ['**/*.test.ts'],
  extensionsToTreatAsEsm: ['.ts'],
  transform: { '\\.ts$': '@swc/jest' },
  // Most tests wait on servers and timers, so there is room for more of them than there are cores.
  maxWorkers: Math.min(6, availableParallelism() + 1),
  globalSetup: './scripts/jest-setup.js',
  testSequencer: './scripts/jest-sequencer.js',
  testEnvironment: './scripts/jest-environment.js',
  // A worker keeps each file's modules, and the larger it grows, the longer it takes to start a process.
  workerIdleMemoryLimit: '200MB',
  testTimeout: 120_000,
};
