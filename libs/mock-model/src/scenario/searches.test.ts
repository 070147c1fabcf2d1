import type Anthropic from '@anthropic-ai/sdk';
import { costOf, LIST_PRICES, toUsd } from '@echelon/domain';
import { expect, it } from '@jest/globals';
import { SONNET, toolNamed } from '../test/harness';
import { play } from '../test/play';

const urls = ['https://docs.example.com/a', 'https://notexample.com/b', 'https://example.com/c'];

async function probe(limits?: Partial<Anthropic.WebSearchTool20260318>) {
  const searches = urls.map((url) => ({ url, text: 'word '.repeat(500) }));
  const { open, mock } = await play({ risks: [{ probe: 'research', searches }] });
  const search = { type: 'web_search_20260318', name: 'web_search', ...limits } as const;
  const tools = [toolNamed('submit'), ...(limits ? [search] : [])];
  const { content, usage } = await open().peek({ step: 'probe', risk: 0 }, { tools });
  const results = content.flatMap((block) => ('tool_use_id' in block ? [block.content] : []));
  return { results, usage, submitted: content.at(-1), call: mock.calls[0]! };
}

it('searches only when the request declares the tool, and bills each search and its result', async () => {
  const [without, searched] = [await probe(), await probe({})];

  expect(without).toMatchObject({ results: [], submitted: { input: { sources: [] } } });
  expect(searched).toMatchObject({
    results: urls.map((url) => [{ type: 'web_search_result', url }]),
    submitted: { input: { sources: urls } },
    usage: { server_tool_use: { web_search_requests: 3 } },
  });
  const { usage, costUsd } = searched.call;
  expect(usage.inputTokens).toBe(searched.usage.input_tokens);
  expect(usage.inputTokens).toBeGreaterThan(3000);
  expect(costUsd - toUsd(costOf(LIST_PRICES[SONNET]!, { ...usage, webSearches: 0 }))).toBeCloseTo(
    0.03,
    9,
  );
});

it('keeps to the allowed domains and the number of uses', async () => {
  expect(await probe({ max_uses: 2, allowed_domains: ['example.com'] })).toMatchObject({
    results: [[{ url: urls[0] }], [], { error_code: 'max_uses_exceeded' }],
    submitted: { input: { sources: [urls[0]] } },
    call: { usage: { webSearches: 2 } },
  });
});
