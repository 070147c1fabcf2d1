import type { Client } from '@echelon/client';
import { oneLine } from './view/text';

/** A link that opens the dashboard signed in, once. Browsers never send what follows the `#`. */
export async function signInLink(client: Client, runId?: string): Promise<string> {
  const { code, origin } = await client.signInCode();
  return `${oneLine(origin)}/${pageOf(runId)}#code=${encodeURIComponent(code)}`;
}

/** For a link that nobody asked for. A pipe may end in a log that others read, so it gets no code. */
export async function dashboardLink(
  stream: NodeJS.WriteStream,
  client: Client,
  runId?: string,
): Promise<string> {
  if (stream.isTTY) return signInLink(client, runId);
  return `${oneLine((await client.access.me()).origin)}/${pageOf(runId)}`;
}

function pageOf(runId: string | undefined): string {
  return runId === undefined ? '' : `runs/${encodeURIComponent(runId)}`;
}
