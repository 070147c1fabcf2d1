import type { Client } from '@echelon/client';

/** A link that opens the dashboard signed in. Browsers never send what follows the `#`. */
export async function signInLink(client: Client, runId?: string): Promise<string> {
  const { code } = await client.signInCode();
  const page = runId === undefined ? '' : `runs/${encodeURIComponent(runId)}`;
  return `${client.url}/${page}#code=${encodeURIComponent(code)}`;
}
