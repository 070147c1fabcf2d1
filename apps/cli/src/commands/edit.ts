import { type Edit, EFFECT_WORDS, EFFECTS, evolve, reachOf } from '@echelon/domain';
import { SetupError } from '@echelon/settings';
import { editText } from '../editing';
import { EXIT, type ExitCode } from '../exit';
import { followAndReport } from '../following';
import { givenText } from '../given-text';
import { readNode } from '../lookup';
import { unlessAborted } from '../signals';
import { print, printJson, tell } from '../view/output';
import { bullets, pageFor, paragraphs } from '../view/page';
import { openRun, type RunFlags } from './open-run';

interface Flags extends RunFlags {
  field: Edit['field'];
  file?: string;
  risk?: number;
  version?: number;
  invalidate?: boolean;
  dryRun?: boolean;
}

export async function edit(
  id: string,
  name: string,
  argument: string | undefined,
  flags: Flags,
): Promise<ExitCode> {
  const { field, risk, invalidate, json } = flags;
  checkFlags(argument, flags);
  if (flags.dryRun) return showReach(id, name, flags);
  const isPiped = !process.stdin.isTTY && flags.file === undefined;
  const text = invalidate
    ? null
    : await givenText(argument ?? (isPiped ? '-' : undefined), flags.file);
  if (text?.trim() === '') {
    throw new SetupError(
      'The new text is empty. Give it as an argument, with --file or on standard input.',
    );
  }

  const { connection, signal, run } = await openRun(id, flags, { needsKey: true });
  const { node } = await readNode(connection.client, run, name, flags.version);
  const { id: nodeId, version } = node;
  const edited = invalidate
    ? await connection.client.edit(id, { nodeId, version, field: 'preview', value: null })
    : await editText(connection, { run, node, field, risk }, text, signal);

  if (edited === null) {
    tell('The text is unchanged or empty, so nothing was sent.');
    if (json) printJson(run);
    return EXIT.ok;
  }
  const isReopened = run.status === 'succeeded' || run.status === 'failed';
  tell(`${nodeId} is now at version ${version + 1}.${isReopened ? ' The run is reopened.' : ''}`);
  return followAndReport(connection, edited, signal, json);
}

function checkFlags(argument: string | undefined, { invalidate, risk, field }: Flags): void {
  if (argument !== undefined && invalidate) {
    throw new SetupError('--invalidate takes no text. To say what is wrong, use --field preview.');
  }
  if (risk !== undefined && field !== 'finding') {
    throw new SetupError('--risk goes with --field finding.');
  }
}

/** The reach does not depend on the words, so none are read. */
async function showReach(id: string, name: string, flags: Flags): Promise<ExitCode> {
  const { connection, signal, run } = await openRun(id, flags);
  const { node } = await readNode(connection.client, run, name, flags.version);
  const events = await unlessAborted(signal, connection.client.allEvents(run.id));
  const { field, risk, invalidate } = flags;
  const change = invalidate
    ? { field: 'preview' as const, value: null }
    : { field, risk, value: '' };
  const reach = reachOf(evolve(null, events), {
    nodeId: node.id,
    version: node.version,
    ...change,
  });
  if ('refused' in reach) throw new SetupError(reach.message);

  const page = pageFor(process.stdout);
  if (flags.json) printJson(reach);
  else print(paragraphs(...EFFECTS.map((one) => bullets(page, EFFECT_WORDS[one], reach[one]))));
  tell('Nothing was sent.');
  return EXIT.ok;
}
