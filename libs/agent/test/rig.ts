import type { ContentBlockParam } from '@anthropic-ai/sdk/resources/messages';
import { configSchema, type Tier, toNanos } from '@echelon/domain';
import {
  type MockModel,
  type MockRequest,
  type Reply,
  type ReplyBlock,
  startMockModel,
} from '@echelon/mock-model';
import { afterEach, expect } from '@jest/globals';
import * as z from 'zod';
import { Agent, type AgentJob, type AgentOptions, type Tool } from '../src';
import { MemoryJournal } from './memory-journal';

export const KEY = 'sk-made-up-for-tests';
export const FIRST = 'claude-sonnet-5-6';
export const SECOND = 'claude-sonnet-5-5';

const answerSchema = z.object({ word: z.string().min(2), notes: z.string().default('') });
export type Job = AgentJob<z.infer<typeof answerSchema>>;

export const use = (name: string, input: Record<string, unknown> = {}): ReplyBlock => ({
  type: 'tool_use',
  name,
  input,
});
export const calls = (...content: ReplyBlock[]): Reply => ({ content });
export const echo = (text: string, times = 1): Reply => calls(use('echo', { text, times }));
export const says = (text: string): Reply => ({ content: [{ type: 'text', text }] });
export const submit = (word = 'done'): Reply => calls(use('submit', { word }));
export const answered = (word = 'done') => ({ type: 'answered', answer: { word, notes: '' } });
export const times = (count: number, reply: Reply): Reply[] => Array(count).fill(reply);

export const failed = (by: string, reason: RegExp) => ({
  type: 'failed',
  reason: expect.stringMatching(reason),
  byProvider: by === 'provider',
});

export const stopped = (type: string, reason: RegExp) =>
  expect.objectContaining({ type, reason: expect.stringMatching(reason) });

export function tierOf(models: string[], effort?: Tier['effort']): Tier {
  return configSchema.parse({ tiers: [{ label: 'test', models, effort }] }).tiers[0]!;
}

const rigs: Rig[] = [];

// Every test that calls a model is also a test of the ledger.
afterEach(async () => {
  for (const { mock, journals } of rigs.splice(0)) {
    await mock.close();
    for (const { charge, reservedNanos } of journals.flatMap((journal) => journal.rows)) {
      expect(charge).toBeDefined();
      expect(charge?.nanos ?? 0).toBeLessThanOrEqual(reservedNanos);
    }
    const spentNanos = journals.reduce((sum, journal) => sum + journal.spentNanos, 0);
    expect(spentNanos).toBeGreaterThanOrEqual(toNanos(mock.billedUsd()));
  }
});

type Script = Reply[] | ((request: MockRequest) => Reply | Promise<Reply>);

export async function startRig(script: Script, contextWindow?: number): Promise<Rig> {
  const reply = Array.isArray(script) ? () => script.shift() : script;
  const rig = new Rig(await startMockModel({ reply, contextWindow, keepBodies: true }));
  rigs.push(rig);
  return rig;
}

/** A mock model, a journal, and a workspace that is a list of lines. */
export class Rig {
  readonly journals: MemoryJournal[] = [];
  readonly journal = this.newJournal();
  lines: string[] = [];
  readonly restored: string[] = [];

  readonly tools: Tool[] = [
    tool('echo', false, ({ text, times }) => ({ text: text.repeat(times), isError: false })),
    tool('fail', false, () => ({ text: 'No such line.', isError: true })),
    tool('add', true, ({ text }) => ({ text: `Line ${this.lines.push(text)}.`, isError: false })),
  ];

  constructor(readonly mock: MockModel) {}

  newJournal(): MemoryJournal {
    const journal = new MemoryJournal();
    this.journals.push(journal);
    return journal;
  }

  run(job: Partial<Job> = {}, options: Partial<AgentOptions> = {}) {
    const agent = new Agent({
      apiKey: KEY,
      baseUrl: this.mock.url,
      streamIdleMs: 30_000,
      callDeadlineMs: 60_000,
      retryDelayMs: 1,
      ...options,
    });
    return agent.run({
      system: ['You are careful.'],
      brief: 'Find the word.',
      round: 'first',
      tools: this.tools,
      answer: { schema: answerSchema },
      tier: tierOf([FIRST, SECOND]),
      maxTokens: 4000,
      maxTurns: 50,
      headers: {},
      journal: this.journal,
      checkpoints: {
        save: async () => JSON.stringify(this.lines),
        restore: async (id) => {
          this.restored.push(id);
          this.lines = JSON.parse(id);
        },
      },
      signal: new AbortController().signal,
      ...job,
    });
  }

  /** What `job.answer` is when a test adds rules of its own. */
  checking(check: Job['answer']['check']): Partial<Job> {
    return { answer: { schema: answerSchema, check } };
  }

  get models(): (string | null)[] {
    return this.mock.calls.map((call) => call.model);
  }

  body(call: number) {
    return this.mock.calls.at(call)!.body!;
  }

  /** The last message of a request. */
  told(call: number): ContentBlockParam[] {
    return this.body(call).messages.at(-1)!.content as ContentBlockParam[];
  }

  toldText(call: number): string {
    return this.told(call)
      .map((block) => ('text' in block ? block.text : 'content' in block ? block.content : ''))
      .join('\n');
  }
}

function tool(
  name: string,
  writes: boolean,
  run: (input: { text: string; times: number }) => { text: string; isError: boolean },
): Tool {
  return {
    name,
    description: `The ${name} tool.`,
    inputSchema: { type: 'object', properties: { text: { type: 'string' } } },
    writes,
    run: async (input) => run(input as Parameters<typeof run>[0]),
  };
}
