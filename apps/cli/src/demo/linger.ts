import type { Client } from '@echelon/client';
import { Prompts } from '../ask/prompts';
import { signInLink } from '../sign-in-link';
import { Interrupted } from '../signals';
import { tell } from '../view/output';

/** Keeps the demo up while the person looks around. Ctrl-C is as good as any other key. */
export async function linger(client: Client, runId: string, signal: AbortSignal): Promise<void> {
  tell(`\nLook around in the dashboard:\n  ${await signInLink(client, runId)}\n`);
  await new Prompts(signal).press('Press any key to end the demo.').catch((error: unknown) => {
    if (!(error instanceof Interrupted)) throw error;
  });
}
