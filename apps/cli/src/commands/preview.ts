import type { Launch, PreviewLink } from '@echelon/domain';
import { SetupError } from '@echelon/settings';
import { Prompts } from '../ask/prompts';
import { EXIT, type ExitCode } from '../exit';
import { nodeIdOf } from '../lookup';
import { checkOut } from '../preview/checkout';
import { choosePort, launchIn } from '../preview/launch';
import { stayUntil, unlessAborted } from '../signals';
import { type Connection, isOnBackgroundStack } from '../stack/connect';
import { print, printJson, tell } from '../view/output';
import { isTerminal, oneLine, plain } from '../view/text';
import { openRun, type RunFlags } from './open-run';

interface Flags extends RunFlags {
  repo?: string;
  port?: number;
  yes?: boolean;
}

export async function preview(
  id: string,
  name: string | undefined,
  flags: Flags,
): Promise<ExitCode> {
  const { connection, signal, run } = await openRun(id, flags);
  const nodeId = name && nodeIdOf(run, name);
  const { client, hint } = connection;
  const all = await unlessAborted(signal, client.previews(id));
  const previews = all.filter((one) => (nodeId ?? one.nodeId) === one.nodeId);
  if (previews.length === 0) {
    throw new SetupError(`"${nodeId}" has no preview. To list them:\n  ${hint('preview', id)}`);
  }

  if (nodeId === undefined || flags.json || !previews.some(canStart)) {
    const startHint = (one: PreviewLink): string =>
      canStart(one) ? `\n  To try it for real: ${hint('preview', id, one.nodeId)}` : '';
    if (flags.json) printJson({ previews });
    else print(previews.map((one) => describe(one) + startHint(one)).join('\n\n'));
    await keepLinksAlive(connection, signal, flags);
    return EXIT.ok;
  }

  tell(`${previews.map(describe).join('\n\n')}\n`);
  const launch = await unlessAborted(signal, client.previewLaunch(id, nodeId));
  const port = await choosePort(launch, flags.port);
  if (!(await isAllowed(launch, flags, signal))) return EXIT.ok;

  const { repo, base } = run;
  const bundle = await unlessAborted(signal, client.previewBundle(id, nodeId));
  const dir = await checkOut({ repo: flags.repo ?? repo, base, bundle, ...launch }, signal);
  return launchIn(dir, launch, port, signal);
}

function canStart({ kind }: PreviewLink): boolean {
  return kind === 'app' || kind === 'api';
}

function describe(one: PreviewLink): string {
  const { nodeId, version, kind, title, instructions, isCurrent, url } = one;
  const about = `${kind}, version ${version}${isCurrent ? '' : ', outdated'}`;
  const lines = [...plain(instructions).split('\n'), oneLine(url)];
  return [oneLine(`${nodeId} (${about}): ${title}`), ...lines].join('\n  ');
}

/** A stack that a command started leaves once it is idle, and its links would go with it. */
async function keepLinksAlive(
  connection: Connection,
  signal: AbortSignal,
  { json }: Flags,
): Promise<void> {
  if (!isOnBackgroundStack(connection)) return;
  if (json || !isTerminal(process.stdout)) {
    return tell(
      `These links end when the local stack is idle. For lasting ones: ${connection.hint('serve')}`,
    );
  }
  tell('\nThe links work until you press Ctrl-C.');
  await stayUntil(signal);
}

async function isAllowed(launch: Launch, { yes }: Flags, signal: AbortSignal): Promise<boolean> {
  const commands = [...launch.build, ...(launch.server ? [launch.server.start] : [])];
  tell(
    [
      `This checks out commit ${oneLine(launch.commit).slice(0, 10)} in a temporary folder, and there:`,
      ...commands.map((command) => `  $ ${visible(command).replaceAll('\n', '\n  > ')}`),
      ...(launch.server ? [] : [`  serves the folder ${visible(launch.output ?? '')}`]),
      'A model wrote these commands and the code that they run. They run as you, outside the sandbox.',
    ].join('\n'),
  );
  if (yes) return true;
  if (!process.stdin.isTTY) {
    throw new SetupError(
      'There is no terminal to ask on, so nothing was run. To run it, add --yes.',
    );
  }

  if (await new Prompts(signal).confirm('Run it?')) return true;
  tell('Nothing was run.');
  return false;
}

/** Removing what a terminal would hide is not enough: the person must see all that will run. */
function visible(text: string): string {
  return text.replace(
    /(?!\n)[\p{Cc}\p{Cf}]/gu,
    (one) => `\\u{${one.codePointAt(0)?.toString(16)}}`,
  );
}
