import type * as z from 'zod';
import { toDotPath } from 'zod/v4/core';

/** One line for each problem, led by the field that has it. */
export function listProblems(error: z.ZodError): string {
  return error.issues
    .map(({ path, message }) => `- ${toDotPath(path) || 'top level'}: ${message}`)
    .join('\n');
}

export function messageOf(error: unknown): string {
  // Node's own errors can come from another realm, where instanceof misses them.
  return typeof error === 'object' && error !== null && 'message' in error
    ? String(error.message)
    : String(error);
}
