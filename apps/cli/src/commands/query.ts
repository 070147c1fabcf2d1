import type { Client } from '@echelon/client';
import { interruption, unlessAborted } from '../signals';
import { connect, type Purpose } from '../stack/connect';
import type { Hint } from '../view/hint';

export interface QueryFlags {
  dataDir?: string;
  json?: boolean;
}

/** For a command that makes one request, and names no run. */
export async function query<Answer>(
  { dataDir }: QueryFlags,
  request: (client: Client) => Promise<Answer>,
  purpose: Purpose = {},
): Promise<{ answer: Answer; hint: Hint }> {
  const signal = interruption();
  const { client, hint } = await connect(dataDir, signal, purpose);
  return { answer: await unlessAborted(signal, request(client)), hint };
}
