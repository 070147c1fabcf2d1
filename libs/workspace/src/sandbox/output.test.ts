import { expect, it } from '@jest/globals';
import * as fc from 'fast-check';
import { CappedOutput } from './output';

it('keeps all that fits, or else whole characters from each end, however it is chunked', () => {
  const text = fc.string({
    unit: fc.constantFrom('a', 'é', '€', '🙂'),
    maxLength: 200,
    size: 'max',
  });
  fc.assert(
    fc.property(text, fc.integer({ min: 1, max: 300 }), (whole, chunkBytes) => {
      const bytes = Buffer.from(whole);
      const output = new CappedOutput(100);
      for (let at = 0; at < bytes.length; at += chunkBytes) {
        output.add(bytes.subarray(at, at + chunkBytes));
      }

      if (bytes.length <= 100) return expect(output.text()).toBe(whole);
      const [start = '', end = ''] = output.text().split(/\n\[... \d+ bytes left out ...\]\n/);
      expect(Buffer.byteLength(output.text())).toBeLessThanOrEqual(100);
      expect([whole.startsWith(start), whole.endsWith(end)]).toEqual([true, true]);
      expect(Math.min(Buffer.byteLength(start), Buffer.byteLength(end))).toBeGreaterThan(20);
    }),
  );
});
