import { readFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { type Edit, messageOf } from '@echelon/domain';
import { SetupError } from '@echelon/settings';
import { cleanText } from '../draft';
import { editText } from '../editing';
import { EXIT, type ExitCode } from '../exit';
import { followAndReport } from '../following';
import { printJson, tell } from '../view/output';
import { openRun, readNode, type RunFlags } from './open-run';

interface Flags extends RunFlags {
  field: Edit['field'];
  file?: string;
  risk?: number;
  version?: number;
  invalidate?: boolean;
}

export async function edit(
  id: string,
  name: string,
  argument: string | undefined,
  flags: Flags,
): Promise<ExitCode> {
  const { field, risk, invalidate, json } = flags;
  checkFlags(argument, flags);
  const text = invalidate ? null : await givenText(argument, flags.file);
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

function checkFlags(argument: string | undefined, { file, invalidate, risk, field }: Flags): void {
  if (argument !== undefined && invalidate) {
    throw new SetupError('--invalidate takes no text. To say what is wrong, use --field preview.');
  }
  if (argument !== undefined && file !== undefined) {
    throw new SetupError('Give the text as an argument or with --file, not both.');
  }
  if (risk !== undefined && field !== 'finding') {
    throw new SetupError('--risk goes with --field finding.');
  }
}

/** Null leaves it to the editor. */
async function givenText(argument?: string, file?: string): Promise<string | null> {
  const isStdin =
    (argument ?? file) === '-' || (!process.stdin.isTTY && (argument ?? file) === undefined);
  if (isStdin) return cleanText(await buffer(process.stdin));
  if (file === undefined) return argument ?? null;
  return readFile(file).then(cleanText, (error: unknown) => {
    throw new SetupError(`Cannot read the file that --file names: ${messageOf(error)}`);
  });
}
