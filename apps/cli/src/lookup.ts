// Finds the run, node or call that a person or an agent has named.
import { type Client, ProblemError } from '@echelon/client';
import { listSome, type NodeVersion, ROOT, type RunView } from '@echelon/domain';
import { SetupError } from '@echelon/settings';
import { unlessAborted } from './signals';
import type { Connection } from './stack/connect';
import type { Hint } from './view/hint';

const MAX_NAMED = 20;

export function readRun(
  { client, hint }: Connection,
  id: string,
  signal: AbortSignal,
): Promise<RunView> {
  return unlessAborted(signal, client.get(id)).catch(
    ifMissing(`There is no run with that id. To see the runs:\n  ${hint('list')}`),
  );
}

/** The id that `name` is, or is the end of. */
export function nodeIdOf({ nodes }: RunView, name: string): string {
  if (name.split('/')[0] === ROOT) return name;
  const ids = nodes.map(({ id }) => id).filter((id) => id.endsWith(`/${name}`));
  if (ids.length < 2) return ids[0] ?? `${ROOT}/${name}`;
  throw new SetupError(`"${name}" could be ${listSome(ids, MAX_NAMED)}. Give the whole id.`);
}

/** One version of the named node, by default the last, and all its versions. */
export async function readNode(
  client: Client,
  run: RunView,
  name: string,
  version?: number,
): Promise<{ node: NodeVersion; versions: NodeVersion[] }> {
  const id = nodeIdOf(run, name);
  const versions = await client.versions(run.id, id).catch(ifNoNode(run, name));
  const node = versions.findLast((one) => one.version === (version ?? one.version));
  if (node) return { node, versions };
  throw new SetupError(`${id} has no version ${version}. Its last is ${versions.at(-1)?.version}.`);
}

export function ifNoNode({ nodes }: RunView, name: string): (error: unknown) => never {
  const ids = nodes.map(({ id }) => id);
  return ifMissing(`The run has no node "${name}". It has ${listSome(ids, MAX_NAMED)}.`);
}

export function ifNoCall(run: RunView, id: string, hint: Hint): (error: unknown) => never {
  return ifMissing(
    `The run has no call "${id}". To see its calls:\n  ${hint('self-audit', run.id)}`,
  );
}

function ifMissing(message: string): (error: unknown) => never {
  return (error) => {
    const isMissing = error instanceof ProblemError && error.problem.status === 404;
    throw isMissing ? new SetupError(message) : error;
  };
}
