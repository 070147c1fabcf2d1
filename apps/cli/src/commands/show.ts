// The commands that only read a run.
import { type Diff, ROOT, type RunView } from '@echelon/domain';
import { SetupError } from '@echelon/settings';
import { EXIT, type ExitCode } from '../exit';
import { unlessAborted } from '../signals';
import { nodeText } from '../view/node';
import { print, printJson, tell } from '../view/output';
import { bullets, type Page, pageFor, paragraphs, section } from '../view/page';
import { CONTROLS_ARE_SPELT, hasControls, PATCH_IS_CUT, patchText } from '../view/patch';
import { planText } from '../view/plan';
import { diffstat } from '../view/report';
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
    else print(paragraphs(requestText(run, page), planText(run, nodes, page)));
  } else {
    const reading = readNode(connection.client, run, name ?? ROOT, flags.version);
    const { node, versions } = await unlessAborted(signal, reading);
    if (flags.json) printJson({ node, versions });
    else print(nodeText(node, versions, page));
  }
  return EXIT.ok;
}

function requestText({ prompt, answers, assumptions, criteria }: RunView, page: Page): string {
  return paragraphs(
    section(page, 'Request', prompt),
    bullets(
      page,
      'Answers',
      answers.map(({ question, answer }) => `${question}\n${answer}`),
    ),
    bullets(page, 'Assuming', assumptions),
    bullets(page, 'Done when', criteria),
  );
}

export async function diff(
  id: string,
  name = ROOT,
  flags: RunFlags & { stat?: boolean; raw?: boolean; version?: number },
): Promise<ExitCode> {
  const { connection, signal, run } = await openRun(id, flags);
  const { client } = connection;
  // This names the versions that there are, if that one is not among them.
  if (flags.version) await unlessAborted(signal, readNode(client, run, name, flags.version));
  const reading = client.diff(id, nodeIdOf(run, name), flags.version).catch(ifNoNode(run, name));
  const change = await unlessAborted(signal, reading);
  const paint = paintFor(process.stdout);

  if (flags.json) printJson(change);
  else if (change.patch === '') tell('No file has changed.');
  else if (flags.stat) print(diffstat(change.stat, paint, Infinity));
  else if (flags.raw) printExactly(change);
  else {
    print(patchText(change, paint));
    if (hasControls(change)) tell(CONTROLS_ARE_SPELT);
  }
  if (change.truncated && !flags.stat) tell(PATCH_IS_CUT);
  return EXIT.ok;
}

/** A patch that is cut may still apply, and leave half of the change. */
function printExactly({ patch, truncated }: Diff): void {
  if (truncated) throw new SetupError(PATCH_IS_CUT);
  process.stdout.write(patch);
}
