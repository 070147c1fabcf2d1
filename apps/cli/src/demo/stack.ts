import { randomUUID } from 'node:crypto';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Client } from '@echelon/client';
import { awaitGateway, startBackground, stopStack } from '../stack/background';
import { holdStack } from '../stack/hold';

const NOT_INHERITED = /^(ANTHROPIC_.*|DATABASE_URL|REDIS_URL|ECHELON_(URL|DATA_DIR))$/;

/**
 * Lends `use` a stack that shares nothing with the person's own: not their key, and not their
 * database or queues, where its scripted workers would pick up real runs.
 */
export async function withThrowawayStack<T>(
  { modelUrl, isSandboxed }: { modelUrl: string; isSandboxed: boolean },
  signal: AbortSignal,
  use: (client: Client) => Promise<T>,
): Promise<T> {
  const dataDir = await mkdtemp(join(tmpdir(), 'echelon-demo-data-'));
  const token = randomUUID();
  holdStack(dataDir);
  const stack = startBackground(dataDir, {
    ...Object.fromEntries(Object.entries(process.env).filter(([key]) => !NOT_INHERITED.test(key))),
    ANTHROPIC_API_KEY: 'made-up-key-for-the-demo',
    ANTHROPIC_BASE_URL: modelUrl,
    ECHELON_TOKEN: token,
    ECHELON_WEBHOOKS: 'off',
    ...(!isSandboxed && { ECHELON_SANDBOX: 'off' }),
  });

  try {
    const { url } = await awaitGateway(dataDir, () => stack, signal);
    return await use(new Client(url, token));
  } finally {
    await stopStack(stack);
    await rm(dataDir, { recursive: true, force: true, maxRetries: 3 });
  }
}
