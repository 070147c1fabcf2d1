import type { Client } from '@echelon/client';

/** A link that opens the dashboard signed in. Browsers never send what follows the `#`. */
export async function signInLink(client: Client, runId?: string): Promise<string> {
  const { code, origin } = await client.signInCode();
  const page = runId === undefined ? '' : `runs/${encodeURIComponent(runId)}`;
  return `${origin}/${page}#code=${encodeURIComponent(code)}`;
}
