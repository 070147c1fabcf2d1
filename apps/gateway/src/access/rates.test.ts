import { expect, it } from '@jest/globals';
import { Rates } from './rates';

it.each([
  ['the same token, within the minute', 'ada', 'reads', 59_999, /2 reads a minute.* 1 s/],
  ['the same token, once the minute is over', 'ada', 'reads', 60_000, null],
  ['a write', 'ada', 'writes', 1, null],
  ['another token', 'bob', 'reads', 1, null],
])('after a token has used up its reads: %s', (_, name, kind, now, refusal) => {
  const rates = new Rates({ config: { limits: { requestsPerMinute: 2 } } });
  rates.count('ada', 'reads', 0);
  rates.count('ada', 'reads', 0);

  const next = expect(() => rates.count(name, kind, now));

  if (refusal) next.toThrow(refusal);
  else next.not.toThrow();
});
