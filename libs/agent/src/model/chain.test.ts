import type { Reply } from '@echelon/mock-model';
import { describe, expect, it } from '@jest/globals';
import {
  answered,
  calls,
  echo,
  failed,
  FIRST,
  KEY,
  says,
  SECOND,
  startRig,
  stopped,
  submit,
  tierOf,
  times,
  use,
} from '../../test/rig';

const add = calls(use('add', { text: 'one' }));

describe('stop reasons', () => {
  it('max_tokens: runs nothing, and tries again with more room', async () => {
    const rig = await startRig([...times(2, { ...add, outputTokens: 5000 }), submit()]);

    expect(await rig.run()).toEqual(answered());
    expect([0, 1].map((call) => rig.body(call).max_tokens)).toEqual([4000, 8000]);
    expect(rig.lines).toEqual(['one']);
  });

  it.each([
    { bound: 'two retries', maxTokens: 4000, tried: [4000, 8000, 16_000] },
    { bound: "the model's limit", maxTokens: 40_000, tried: [40_000, 64_000] },
  ])('max_tokens: gives up at $bound', async ({ maxTokens, tried }) => {
    const rig = await startRig(() => ({ ...add, outputTokens: 100_000 }));

    const result = await rig.run({ maxTokens, tier: tierOf(['claude-haiku-4-5']) });

    expect(result).toEqual(failed('model', /cut off.*smaller pieces/));
    expect(rig.mock.calls.map((call) => call.body?.max_tokens)).toEqual(tried);
  });

  it('pause_turn: sends the reply back as it is', async () => {
    const rig = await startRig([{ ...says('Searching.'), stopReason: 'pause_turn' }, submit()]);

    expect(await rig.run()).toEqual(answered());
    expect(rig.told(1)).toMatchObject([{ type: 'thinking' }, { text: 'Searching.' }]);
  });

  it('refusal: discards the reply and asks the next model', async () => {
    const rig = await startRig([{ ...add, stopReason: 'refusal' }, submit()]);

    expect(await rig.run()).toEqual(answered());
    expect(rig.models).toEqual([FIRST, SECOND]);
    expect(rig.lines).toEqual([]);
  });

  it.each([
    {
      stopReason: 'refusal',
      by: 'provider',
      tries: 2,
      reason: /5-6: declined.*5-5: declined.*Reword/,
    },
    {
      stopReason: 'schema_enforcement_failed',
      by: 'model',
      tries: 3,
      reason: /3 unusable replies/,
    },
    {
      stopReason: 'end_turn',
      by: 'model',
      tries: 3,
      reason: /tool call that stopped with end_turn/,
    },
    {
      stopReason: 'server_timeout',
      by: 'provider',
      tries: 1,
      reason: /does not know \(server_timeout\)/,
    },
  ])(
    '$stopReason: runs no tool and fails if it lasts',
    async ({ stopReason, by, tries, reason }) => {
      const rig = await startRig(() => ({ ...add, stopReason }));

      expect(await rig.run()).toEqual(failed(by, reason));
      expect(rig.mock.calls).toHaveLength(tries);
      expect(rig.lines).toEqual([]);
    },
  );
});

describe('errors', () => {
  const credit = /Add credit or raise the limit/;

  it.each<[Reply, string, RegExp]>([
    [{ status: 401 }, 'halted', /rejected the key.*ANTHROPIC_API_KEY/],
    [{ status: 400, message: 'anthropic-workspace-id is required' }, 'halted', /one workspace/],
    [{ status: 402 }, 'halted', credit],
    [{ status: 400, message: 'You have reached your specified API limits' }, 'halted', credit],
    [{ status: 400, message: 'Your credit balance is too low' }, 'halted', credit],
    [{ status: 429, errorCode: 'enforced_spend_limit_reached' }, 'halted', credit],
    [{ status: 429, errorCode: 'contract_spend_limit_reached' }, 'halted', credit],
    [{ status: 429, errorCode: 'ramp_limit_exceeded' }, 'unavailable', /rate limited/],
    [{ status: 400, message: 'messages.0: odd' }, 'failed', /messages.0: odd/],
  ])('%j ends the job at once, for free, as %s', async (reply, type, reason) => {
    const rig = await startRig([reply, submit()]);

    expect(await rig.run()).toEqual(stopped(type, reason));
    expect(rig.journal.rows).toMatchObject([{ charge: { nanos: 0 } }]);
  });

  it.each<[Reply, number | null]>([
    [{ status: 429, retryAfterSeconds: 7 }, 7000],
    [{ status: 429 }, null],
    [{ stream: 'error', type: 'rate_limit_error' }, null],
  ])('%j leaves the waiting to the caller', async (reply, retryAfterMs) => {
    const rig = await startRig([reply, submit()]);

    expect(await rig.run()).toMatchObject({ type: 'unavailable', retryAfterMs });
    expect(rig.journal.rows).toMatchObject([{ retryAfterMs }]);
  });

  it.each<Reply>([
    { status: 403 },
    { status: 404 },
    { status: 400, message: 'This needs 30-day data retention' },
    { status: 400, errorCode: 'inference_geo_required' },
  ])('%j moves to the next model for good, and halts if that fails too', async (reply) => {
    const rig = await startRig([reply, echo('read'), reply, reply]);

    const result = await rig.run();

    expect(result).toEqual(stopped('halted', /sonnet-5-5: 40.*sonnet-5-6: 40.*config file/));
    expect(rig.models).toEqual([FIRST, SECOND, SECOND, FIRST]);
  });

  it.each([408, 500, 503, 504, 529])('%i is retried twice, then fails over', async (status) => {
    const rig = await startRig([echo('read'), ...times(3, { status }), echo('read'), submit()]);

    expect(await rig.run()).toEqual(answered());
    expect(rig.models).toEqual([FIRST, FIRST, FIRST, FIRST, SECOND, SECOND]);
    expect(rig.journal.rows[1]?.charge?.nanos).toBe(0);
  });

  it('is unavailable, not halted, while any model may come back', async () => {
    const rig = await startRig(({ model }) => ({ status: model === FIRST ? 529 : 404 }));

    expect(await rig.run()).toEqual(stopped('unavailable', /sonnet-5-6: 529.*sonnet-5-5: 404/));
  });

  it.each<[Reply, number, RegExp]>([
    [{ status: 400, message: 'messages.0: odd' }, 1, /rejected a request/],
    [{ ...add, stopReason: 'refusal' }, 2, /would take the task/],
    [{ status: 400, message: 'Output blocked by content filtering policy' }, 2, /Reword/],
  ])("%j is the provider's failure, and the round can go on", async (reply, count, reason) => {
    const rig = await startRig([add, ...times(count, reply), submit()]);

    expect(await rig.run()).toEqual(failed('provider', reason));
    expect(await rig.run()).toEqual(answered());
    expect(rig.lines).toEqual(['one']);
  });

  it('never quotes the key', async () => {
    const rig = await startRig([{ status: 401, message: `Bearer ${KEY} is unknown` }]);

    expect(await rig.run()).toEqual(stopped('halted', /Bearer \[key\] is unknown/));
  });
});

describe('a broken thinking binding', () => {
  const unbound = { status: 400, message: 'This block is bound to a different conversation' };
  const thinkingIn = (body: unknown) => JSON.stringify(body).match(/"signature"/g)?.length ?? 0;

  it('drops the thinking so far, for good', async () => {
    const rig = await startRig([echo('one'), unbound, echo('two'), { status: 429 }, submit()]);
    await rig.run();

    expect(await rig.run()).toEqual(answered());
    expect(rig.mock.calls.map((call) => thinkingIn(call.body))).toEqual([0, 1, 0, 1, 1]);
  });

  it.each([
    '`thinking` or `redacted_thinking` blocks in the latest assistant message cannot be modified',
    'The final block in an assistant message cannot be `thinking`.',
    'Invalid `data` in `redacted_thinking` block',
  ])('is also what "%s" means', async (message) => {
    const rig = await startRig([echo('one'), { status: 400, message }, submit()]);

    expect(await rig.run()).toEqual(answered());
    expect(rig.mock.calls.map((call) => thinkingIn(call.body))).toEqual([0, 1, 0]);
  });

  it('is retried only once', async () => {
    const rig = await startRig([echo('one'), unbound, unbound, submit()]);

    expect(await rig.run()).toEqual(failed('provider', /thinking blocks are gone/));
  });
});
