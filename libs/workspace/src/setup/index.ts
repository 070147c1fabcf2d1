export { type Baggage, baggageOf, NO_BAGGAGE, readBroughtFiles } from './baggage';
export { SetupCache } from './cache';
export { endingOf } from './commands';
export { MAX_PROJECT_FILE_BYTES, projectFileDrift } from './drift';
export { SetupFailedError } from './errors';
export { ProjectWorkspace } from './project-workspace';
export { seal, unseal } from './seal';
export { START_SERVICES } from './services';
export { showsReads } from './inputs';
