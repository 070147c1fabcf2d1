import { ToolError } from '@anthropic-ai/sdk/lib/tools/ToolError';
import { boundaryOf, listSome } from '@echelon/domain';

/** Files or folders, from the repository root. */
export interface Boundary {
  owns: string[];
  /** Out of bounds, even inside `owns`. */
  barred: string[];
}

const PATHS_NAMED = 20;

const INSTEAD =
  'Nothing was written, and a change made there through bash is not accepted either. If your ' +
  'task cannot be done without it, stop and say in your report which change is needed, and why.';

/** `path` is the real one, so a link gives no way around. */
export function checkWithin({ owns, barred }: Boundary, path: string): void {
  if (boundaryOf(barred)(path)) throw new ToolError(`${path} may not be changed. ${INSTEAD}`);
  if (boundaryOf(owns)(path)) return;
  const owned = listSome(owns, PATHS_NAMED) || 'none';
  throw new ToolError(`${path} is outside the paths that you own: ${owned}. ${INSTEAD}`);
}
