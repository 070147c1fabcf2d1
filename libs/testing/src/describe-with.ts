import { describe, it } from '@jest/globals';
import { hasProgram, howToGet, type Program } from './programs';

/** `describe`, for a suite that needs these programs. Without them it is skipped, or fails in CI. */
export function describeWith(programs: Program[], name: string, body: () => void): void {
  const missing = programs.filter((program) => !hasProgram(program));
  if (missing.length === 0) return describe(name, body);

  const reason = missing.map(howToGet).join(' ');
  if (process.env.CI === 'true') {
    return describe(name, () => {
      it('has the programs it needs', () => {
        throw new Error(reason);
      });
    });
  }
  // Jest hides the console of a file whose tests are all skipped.
  process.stderr.write(`Skipping "${name}". ${reason}\n`);
  describe.skip(name, body);
}
