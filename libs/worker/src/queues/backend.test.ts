import { startPostgres } from '@echelon/testing';
import { expect, it } from '@jest/globals';
import { Queue } from 'bullmq';
import { QueueBackend } from './backend';

it('finds its tables when DATABASE_URL has options of its own', async () => {
  const postgres = await startPostgres();
  const url = new URL(await postgres.createDatabase());
  url.searchParams.set('options', '-cstatement_timeout=60s');
  const backend = await QueueBackend.open(null, url.href, 0);
  const { backendFactory, ...options } = backend.options;
  const queue = new Queue('jobs', options, backendFactory);

  try {
    await queue.add('job', {}, { jobId: 'one' });

    expect(await queue.getJobState('one')).toBe('waiting');
  } finally {
    await queue.close();
    await backend.close();
    await postgres.stop();
  }
});
