import { text } from 'node:stream/consumers';
import { Client, ProblemError } from '@echelon/client';
import { dataDirFrom, SetupError } from '@echelon/settings';
import { Prompts } from '../ask/prompts';
import { EXIT, type ExitCode } from '../exit';
import { gatewayUrl, isHere } from '../remote/address';
import { forgetLogin, type Login, savedLogin, saveLogin } from '../remote/login-file';
import { interruption, unlessAborted } from '../signals';
import { print, tell } from '../view/output';
import { oneLine } from '../view/text';

interface Flags {
  dataDir?: string;
}

export async function login(address: string | undefined, flags: Flags): Promise<ExitCode> {
  const signal = interruption();
  const dataDir = dataDirFrom(flags.dataDir, process.env);
  const chosen = address === undefined ? savedLogin(dataDir) : await askFor(address, signal);
  if (!chosen) throw new SetupError('You are not logged in. Run `echelon login URL`.');

  const asked = new Client(chosen.url, chosen.token).access.me();
  const { name, scope } = await unlessAborted(signal, asked).catch((error: unknown) => {
    if (!(error instanceof ProblemError && error.problem.status === 401)) throw error;
    throw new SetupError(
      `${chosen.url} does not accept the token. Ask its operator for one from ` +
        '`echelon token create NAME --scope full`.',
    );
  });
  if (address !== undefined) saveLogin(dataDir, chosen);
  print(oneLine(`Logged in to ${chosen.url} as ${name}, with the scope ${scope}.`));
  if (process.env.ECHELON_URL?.trim()) tell('warning: ECHELON_URL is set, and outranks the login.');
  return EXIT.ok;
}

export function logout(flags: Flags): Promise<ExitCode> {
  print(
    forgetLogin(dataDirFrom(flags.dataDir, process.env))
      ? 'Logged out. The token itself works until it is revoked.'
      : 'You were not logged in.',
  );
  return Promise.resolve(EXIT.ok);
}

/** The token is never an argument, which would stay in the shell's history. */
async function askFor(address: string, signal: AbortSignal): Promise<Login> {
  const url = gatewayUrl(address, 'The address');
  if (url.startsWith('http:') && !isHere(url)) {
    tell('warning: Over plain HTTP, anyone on the way can read your token and your code.');
  }
  const given = process.stdin.isTTY
    ? new Prompts(signal).secret(`Token for ${url}:`)
    : unlessAborted(signal, text(process.stdin));
  const token = (await given).trim();
  if (/^[ -~]+$/.test(token)) return { url, token };
  throw new SetupError('Give the token alone, on one line: at the prompt, or on standard input.');
}
