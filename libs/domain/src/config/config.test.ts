import { expect, it } from '@jest/globals';
import { configSchema } from './config';

const tiers = (...labels) => labels.map((label) => ({ label, models: ['claude-opus-5-6'] }));

it.each([
  [{}, ['fable', 'opus', 'sonnet', 'haiku', 'opus']],
  [{ tiers: tiers('only') }, ['only', 'only', 'only', 'only', 'only']],
  [{ tiers: tiers('a', 'b') }, ['a', 'b', 'b', 'b', 'b']],
  [{ tiers: tiers('a', 'b', 'c', 'd', 'e'), roles: { planChunk: 'd' } }, ['a', 'd', 'c', 'e', 'b']],
])('gives roles their tiers %#', (file, [strongest, planChunk, execute, cheapest, decide]) => {
  expect(configSchema.parse(file).ladder.roles).toEqual({
    ...{ refine: strongest, planRoot: strongest, review: strongest, planChunk, execute },
    ...{ poc: execute, showcase: execute, decide },
    ...{ form: cheapest, preview: cheapest, research: cheapest, score: cheapest },
  });
});

it.each([
  [{ tiers: [{ label: 'a', models: ['constructor'] }] }, 'tiers.0.models.0', /no price/],
  [{ tiers: tiers('a', 'a') }, 'tiers.1.label', /twice/],
  [{ tiers: tiers('plain') }, 'tiers.0.label', /reserved/],
  [{ tiers: tiers('a:b') }, 'tiers.0.label', /letters/],
  [{ tiers: [] }, 'tiers', /at least one/],
  [{ roles: { execute: 'gold' } }, 'roles.execute', /fable, opus/],
  [
    { prices: { free: { input: 0, output: 1, cacheWrite: 1, cacheRead: 1 } } },
    'prices.free.input',
    />0/,
  ],
  [{ ceilings: { dayUSD: 5 } }, 'ceilings', /dayUSD/],
])('refuses %j', (file, path, message) => {
  const [issue] = configSchema.safeParse(file).error.issues;

  expect([issue.path.join('.'), issue.message]).toEqual([path, expect.stringMatching(message)]);
});

it.each([
  ['*', [expect.stringMatching(/every address.*List the hosts/)]],
  ['*:443', [expect.stringMatching(/every address.*List the hosts/)]],
  ['*.', [expect.stringMatching(/Give one host/)]],
  ['*.example.com', []],
  ['*.example.com:8443', []],
  ['127.0.0.1:4873', []],
])('judges the allowed host %s', (host, problems) => {
  const { error } = configSchema.safeParse({ sandbox: { allowedHosts: [host] } });

  expect(error?.issues.map(({ message }) => message) ?? []).toEqual(problems);
});
