import { type Diff, ROOT } from '@echelon/domain';
import { SetupError } from '@echelon/settings';
import { EXIT, type ExitCode } from '../exit';
import { ifNoNode, nodeIdOf, readNode } from '../lookup';
import { unlessAborted } from '../signals';
import { print, printJson, tell } from '../view/output';
import { CONTROLS_ARE_SPELT, diffstat, hasControls, PATCH_IS_CUT, patchText } from '../view/patch';
import { paintFor } from '../view/text';
import { openRun, type RunFlags } from './open-run';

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
