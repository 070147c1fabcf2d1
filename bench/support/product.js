import { fromSource } from './bundle.js';

export const product = await fromSource(`
  export { Client } from './libs/client/src';
  export { toNanos } from './libs/domain/src';
  export { openCluster, SUPERUSER } from './libs/local-postgres/src/cluster';
  export { ensureServer, stopServer } from './libs/local-postgres/src/server';
  export { parseScenario, startMockModel } from './libs/mock-model/src';
  export { parseCreateParams } from './libs/mock-model/src/api/params';
  export { followScenario } from './libs/mock-model/src/scenario/script';
  export { freePort, until } from './libs/testing/src';
  export { QueueBackend } from './libs/worker/src/queues/backend';
  export { OUTCOMES, queueName } from './libs/worker/src/queues/names';`);
