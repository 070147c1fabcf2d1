import { ToolError } from '@anthropic-ai/sdk/lib/tools/ToolError';
import { type Boundary, fenceOf, listSome, mayChange } from '@echelon/domain';

const PATHS_NAMED = 20;

const INSTEAD =
  'Nothing was written, and a change made there through bash is not accepted either. If your ' +
  'task cannot be done without it, stop and say in your report which change is needed, and why.';

/** `path` is the real one, so a link gives no way around. */
export function checkWithin(boundary: Boundary, path: string): void {
  if (mayChange(boundary)(path)) return;
  const { owns, barred, granted } = boundary;
  if (fenceOf(barred)(path)) throw new ToolError(`${path} may not be changed. ${INSTEAD}`);
  const owned = listSome([...owns, ...granted], PATHS_NAMED) || 'none';
  throw new ToolError(`${path} is outside the paths that you own: ${owned}. ${INSTEAD}`);
}
