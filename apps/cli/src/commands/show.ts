// The commands that only read a run.
import { ROOT } from '@echelon/domain';
import { EXIT, type ExitCode } from '../exit';
import { unlessAborted } from '../signals';
import { nodeText } from '../view/node';
import { print, printJson, tell } from '../view/output';
import { bullets, pageFor, paragraphs } from '../view/page';
import { PATCH_IS_CUT, patchText } from '../view/patch';
import { planText } from '../view/plan';
import { paintFor } from '../view/text';
import { ifNoNode, nodeIdOf, openRun, readNode, type RunFlags } from './open-run';

export async function show(
  id: string,
  name: string | undefined,
  flags: RunFlags & { version?: number },
): Promise<ExitCode> {
  const { connection, signal, run } = await openRun(id, flags);
  const page = pageFor(process.stdout);

  if (name === undefined && flags.version === undefined) {
    const nodes = await unlessAborted(signal, connection.client.nodes(id));
    if (flags.json) printJson({ run, nodes });
    else print(paragraphs(planText(run, nodes, page), bullets(page, 'Done when', run.criteria)));
  } else {
    const reading = readNode(connection.client, run, name ?? ROOT, flags.version);
    const { node, versions } = await unlessAborted(signal, reading);
    if (flags.json) printJson({ node, versions });
    else print(nodeText(node, versions, page));
  }
  return EXIT.ok;
}

export async function diff(id: string, name = ROOT, flags: RunFlags): Promise<ExitCode> {
  const { connection, signal, run } = await openRun(id, flags);
  const reading = connection.client.diff(id, nodeIdOf(run, name)).catch(ifNoNode(run, name));
  const change = await unlessAborted(signal, reading);

  if (flags.json) printJson(change);
  else if (change.patch === '') tell('Nothing has changed yet.');
  else print(patchText(change, paintFor(process.stdout)));
  if (change.truncated) tell(PATCH_IS_CUT);
  return EXIT.ok;
}
