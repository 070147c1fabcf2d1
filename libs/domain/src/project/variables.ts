import * as z from 'zod';

const FIX = 'Use letters, digits and underscores, with no digit first';

export const variableName = z.string(FIX).regex(/^[A-Za-z_]\w{0,199}$/, FIX);

/** Echelon's own keys and addresses. No config lets a command have them. */
export function isOwnVariable(name: string): boolean {
  return /^(ANTHROPIC_|ECHELON_|DATABASE_URL$|REDIS_URL$)/i.test(name);
}
