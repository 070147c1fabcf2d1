import { existsSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it } from '@jest/globals';
import { connect, HELLO, say, tempFolder, toolNamed, until } from '../test/harness';

const IDLE_MS = 1500;

async function hold(holdDir: string, number = '0001') {
  const { client } = await connect({ holdDir });
  const stream = client.withOptions({ streamIdleTimeout: IDLE_MS }).messages.stream(
    {
      ...HELLO,
      system: 'You review code.\n```\nfenced\n```',
      tools: [{ ...toolNamed('read'), description: 'Reads a file.' }],
      messages: [
        ...HELLO.messages,
        { role: 'assistant', content: [{ type: 'tool_use', id: 'a', name: 'read', input: {} }] },
        { role: 'user', content: [{ type: 'tool_result', tool_use_id: 'a', content: 'one\ntwo' }] },
      ],
    },
    { headers: { 'x-echelon-step': 'review', 'x-echelon-node': 'root/api' } },
  );
  const message = stream.finalMessage().catch((error: unknown) => error);
  const file = (suffix: string) => join(holdDir, `${number}-review-root-api.${suffix}`);
  const read = (suffix: string) => readFile(file(suffix), 'utf8').catch(() => '');
  await until(() => read('request.md'));
  return { stream, message, file, read };
}

it('shows all of a request, and holds it past the idle timeout until it is answered', async () => {
  const { message, file, read } = await hold(join(await tempFolder(), 'new'));
  const page = await read('request.md');
  const example = /## How to reply[^]*?```json\n([^]*?)```/.exec(page)?.[1] ?? '';

  await sleep(IDLE_MS + 300);
  await writeFile(file('reply.json'), `\uFEFF${example}`);

  expect(page).toContain('````text\nYou review code.\n```\nfenced\n```\n````');
  expect(page).toContain('### read\n\nReads a file.');
  expect(page).toContain('Result of call a:\n\n```text\none\ntwo');
  expect(page).toContain('`0001-review-root-api.reply.json`');
  expect(await message).toMatchObject({ stop_reason: 'tool_use' });
});

it('explains each bad reply beside it, and goes on holding', async () => {
  const { message, file, read } = await hold(await tempFolder());
  const bad = [
    ['{ "content": [', 'not complete, valid JSON'],
    ['{ "content": [{ "type": "tool_use", "name": "read" }] }', 'content[0].input'],
    ['{}', 'content: Missing'],
  ] as const;

  for (const [reply, problem] of bad) {
    await writeFile(file('reply.json'), reply);
    await until(async () => (await read('error.txt')).includes(problem));
  }
  await writeFile(file('reply.json'), JSON.stringify(say('Fine')));

  expect(await message).toMatchObject({ content: [{ type: 'thinking' }, { text: 'Fine' }] });
  expect(existsSync(file('error.txt'))).toBe(false);
});

it('passes over the replies to an earlier mock, and marks a request that is given up', async () => {
  const holdDir = await tempFolder();
  await writeFile(join(holdDir, '0001-review-root-api.reply.json'), JSON.stringify(say('Old')));
  const { stream, read } = await hold(holdDir, '0002');

  stream.abort();

  await until(() => read('abandoned.txt'));
  expect(await read('abandoned.txt')).toContain('No reply is needed');
});
