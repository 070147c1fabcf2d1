import { SetupError } from '@echelon/settings';
import { sandboxInstall } from '@echelon/workspace';
import { execa } from 'execa';
import { Prompts } from '../ask/prompts';
import { isTerminal } from '../view/text';
import { tell } from '../view/output';

/** Installs the sandbox's missing packages. Kernel settings are left to the person. */
export async function installSandbox(isAgreed: boolean, signal: AbortSignal): Promise<void> {
  const line = await sandboxInstall();
  if (line === null) return tell('The sandbox lacks no package, so there is nothing to install.\n');

  tell(`The sandbox's packages are installed by:\n  ${line}\n`);
  if (!isAgreed) {
    if (!process.stdin.isTTY || !isTerminal(process.stderr)) {
      throw new SetupError('There is no terminal to ask at. Add --yes, or run that line yourself.');
    }
    if (!(await new Prompts(signal).confirm('Run it now?')))
      return tell('Nothing was installed.\n');
  }
  // Its output goes to stderr, to keep the report apart.
  const { failed } = await execa('/bin/sh', ['-c', line], {
    stdio: ['inherit', 2, 2],
    reject: false,
  });
  signal.throwIfAborted();
  tell(failed ? '\nThe install failed. Its own output, above, says why.\n' : '');
}
