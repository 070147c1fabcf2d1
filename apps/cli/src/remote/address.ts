import { isLoopback, SetupError, tokenFrom } from '@echelon/settings';
import { type Login, savedLogin } from './login-file';

export interface Remote extends Login {
  /** Says where the address came from, and how to go back to the local stack. */
  wayOut: string;
}

/** The gateway that ECHELON_URL names, or else the one that is logged in to. Null for the local stack. */
export function remoteGateway(dataDir: string, env: NodeJS.ProcessEnv): Remote | null {
  const named = env.ECHELON_URL?.trim();
  if (!named) {
    const login = savedLogin(dataDir);
    const wayOut = 'where you are logged in. Start that gateway, or run `echelon logout`';
    return login && { ...login, wayOut };
  }
  const url = gatewayUrl(named, 'ECHELON_URL');
  const wayOut = 'which ECHELON_URL names. Start that gateway, or unset ECHELON_URL';
  return { url, token: env.ECHELON_TOKEN?.trim() || keptTokenFor(url, dataDir), wayOut };
}

/** With no slash at its end. */
export function gatewayUrl(text: string, what: string): string {
  const url = URL.parse(text);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new SetupError(
      `${what} must be a URL such as https://echelon.example.com or http://127.0.0.1:7433, with no password.`,
    );
  }
  return url.origin + url.pathname.replace(/\/+$/, '');
}

export function isHere(url: string): boolean {
  return isLoopback(new URL(url).hostname);
}

/** A login's token goes only to its own gateway, and the data folder's never leaves this machine. */
function keptTokenFor(url: string, dataDir: string): string {
  const login = savedLogin(dataDir);
  if (login?.url === url) return login.token;
  if (isHere(url)) return tokenFrom(dataDir, {});
  throw new SetupError(
    `Set ECHELON_TOKEN to the token of the gateway at ${url}, or run \`echelon login ${url}\`.`,
  );
}
