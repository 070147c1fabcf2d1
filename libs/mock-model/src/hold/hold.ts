import { mkdir, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '@echelon/domain';
import { listProblems } from '../problems';
import { type Reply, replySchema } from '../reply';
import type { Responder } from '../server/responder';
import { renderRequest } from './render';

const POLL_MS = 100;

const heldReplySchema = replySchema.refine(
  (reply) => reply.content !== undefined || reply.status !== undefined,
  { path: ['content'], error: 'Missing. List the text and tool_use blocks of the reply' },
);

/** Writes each request into the folder, and holds it until a valid reply appears beside it. */
export async function holdIn(folder: string): Promise<Responder> {
  await mkdir(folder, { recursive: true });
  // Numbering goes on from an earlier mock's, or its old replies would answer new requests.
  let count = (await readdir(folder)).reduce((most, name) => Math.max(most, numberOf(name)), 0);

  return async ({ request, params, keepAlive }) => {
    count += 1;
    const name = [String(count).padStart(4, '0'), request.step, request.node]
      .filter(Boolean)
      .join('-')
      .replaceAll(/[^\w-]/g, '-')
      .slice(0, 120);
    const stem = join(folder, name);

    keepAlive();
    await writeWhole(`${stem}.request.md`, renderRequest(name, params));
    const reply = await awaitReply(stem, request.signal);
    if (reply) return reply;

    await writeWhole(`${stem}.abandoned.txt`, 'The client has gone. No reply is needed.\n');
    throw request.signal.reason;
  };
}

async function awaitReply(stem: string, signal: AbortSignal): Promise<Reply | undefined> {
  let refused: string | undefined;

  for (; !signal.aborted; await sleep(POLL_MS)) {
    const bytes = await readFile(`${stem}.reply.json`).catch(() => undefined);
    const text = bytes && new TextDecoder().decode(bytes);
    if (text === undefined || text === refused) continue;

    const read = readReply(text);
    if ('reply' in read) {
      await rm(`${stem}.error.txt`, { force: true });
      return read.reply;
    }
    refused = text;
    await writeWhole(
      `${stem}.error.txt`,
      `${read.problem}\n\nThe request is still held. Correct the reply file and save it again.\n`,
    );
  }
  return undefined;
}

function readReply(text: string): { reply: Reply } | { problem: string } {
  try {
    const result = heldReplySchema.safeParse(JSON.parse(text));
    return result.success
      ? { reply: result.data }
      : { problem: `The reply has the wrong shape:\n${listProblems(result.error)}` };
  } catch (error) {
    return { problem: `The reply is not complete, valid JSON: ${messageOf(error)}` };
  }
}

/** Whoever watches the folder never sees half a file. */
async function writeWhole(path: string, text: string): Promise<void> {
  await writeFile(`${path}.part`, text);
  await rename(`${path}.part`, path);
}

const numberOf = (name: string): number => Number(/^\d{1,9}/.exec(name)?.[0] ?? 0);
