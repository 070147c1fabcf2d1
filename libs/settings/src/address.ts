import { BlockList, isIP, isIPv6 } from 'node:net';
import { SetupError } from './setup-error';

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet('127.0.0.0', 8);
LOOPBACK.addAddress('::1', 'ipv6');

const HOST_NAME = /^\w[\w.-]*$/;
/** Where a listener on every interface is reached from its own machine. */
const NEAREST = new Map([
  ['0.0.0.0', '127.0.0.1'],
  ['::', '::1'],
]);

export function isLoopback(host: string): boolean {
  const bare = withoutBrackets(host);
  return bare === 'localhost' || LOOPBACK.check(bare, isIPv6(bare) ? 'ipv6' : 'ipv4');
}

export function hostFrom(given: string | undefined): string {
  const host = withoutBrackets(given?.trim() || '127.0.0.1');
  if (isIP(host) || HOST_NAME.test(host)) return host;
  throw new SetupError(
    '--host (ECHELON_HOST) must be an address such as 0.0.0.0, with no scheme or port.',
  );
}

export function monitorPortFrom(given: string | undefined): number | null {
  const text = given?.trim();
  if (!text) return null;
  if (/^[1-9]\d*$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new SetupError('--monitor-port (ECHELON_MONITOR_PORT) must be a number from 1 to 65535.');
}

// The value is never quoted: it may hold a password.
export function publicUrlFrom(given: string | undefined): string | null {
  const text = given?.trim();
  if (!text) return null;
  const url = URL.parse(text);
  // It goes into pages' policies, where a semicolon would add to the rules.
  if (url && /^https?:\/\/[\w.:[\]-]+\/$/.test(url.href)) return url.origin;
  throw new SetupError(
    '--public-url (ECHELON_PUBLIC_URL) must be a URL such as https://echelon.example.com, with no ' +
      'path or password. Give the gateway a host name or a port of its own.',
  );
}

/** How a listener on this address is reached from its own machine. */
export function localUrl(host: string, port: number): string {
  const nearest = NEAREST.get(host) ?? host;
  return `http://${isIPv6(nearest) ? `[${nearest}]` : nearest}:${port}`;
}

function withoutBrackets(host: string): string {
  return host.replace(/^\[(.*)\]$/, '$1');
}
