import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Anthropic from '@anthropic-ai/sdk';
import { afterEach } from '@jest/globals';
import { type MockModel, type MockModelOptions, type Reply, startMockModel } from '..';

export const SONNET = 'claude-sonnet-5-6';

export const HELLO = {
  model: SONNET,
  max_tokens: 1000,
  messages: [{ role: 'user', content: 'Hello' }],
} satisfies Anthropic.MessageCreateParams;

export const say = (text: string): Reply => ({ content: [{ type: 'text', text }] });

export const toolNamed = (name: string): Anthropic.Tool => ({
  name,
  input_schema: { type: 'object' },
});

const cleanups: (() => Promise<void>)[] = [];

afterEach(async () => {
  for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
});

/** A mock and a real client for it, both gone when the test ends. */
export async function connect(
  options: MockModelOptions = { reply: () => say('Hi') },
): Promise<{ mock: MockModel; client: Anthropic }> {
  const mock = await startMockModel(options);
  cleanups.push(() => mock.close());
  const client = new Anthropic({
    baseURL: mock.url,
    apiKey: 'made-up-key',
    authToken: null,
    maxRetries: 0,
    timeout: 60_000,
  });
  return { mock, client };
}

export async function tempFolder(): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), 'mock-model-'));
  cleanups.push(() => rm(folder, { recursive: true, force: true }));
  return folder;
}

export async function until(condition: () => unknown): Promise<void> {
  const deadline = Date.now() + 20_000;
  while (!(await condition())) {
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${condition}`);
    await sleep(10);
  }
}
