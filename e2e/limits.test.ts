import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describeWith, until } from '@echelon/testing';
import { expect, it } from '@jest/globals';
import { filesOn } from './support/repository';
import { leaf, leaves, nodeIn, told, useStack } from './support/stack';

const stack = useStack();
const LEASE_SECONDS = 10;

const call = (name, input) => ({ content: [{ type: 'tool_use', name, input }] });

async function checkLogs(id) {
  const ended = await stack.events(id, 'step.ended');
  const answers = ended
    .filter(({ outcome }) => outcome === 'checked')
    .map(({ stepId }) => stack.request('GET', `/v1/runs/${id}/steps/${stepId}/log`));
  return (await Promise.all(answers))
    .filter(({ status }) => status === 200)
    .map(({ body }) => body);
}

it('runs a silent check that outlasts its lease once, and passes it', async () => {
  // Each start leaves a file of a new name in its workspace, for as long as it runs.
  const checks = [`mktemp started.XXXXXX > /dev/null; sleep ${LEASE_SECONDS + 3}`];
  const { id } = await stack.submit({ root: { children: [leaf('a', { checks })] } });
  const starts = new Set();

  const run = await until(
    async () => {
      await sleep(500);
      const found = spawnSync('find', [join(stack.dir, 'all/workspaces'), '-name', 'started.*']);
      for (const path of `${found.stdout}`.split('\n').filter(Boolean)) starts.add(path);
      const run = await stack.client.get(id);
      return run.status !== 'running' && run;
    },
    'the run to come to rest',
    90_000,
  );

  expect(run.status).toBe('succeeded');
  expect(starts.size).toBe(1);
});

it('stops an executor after ten identical failing edits, and says why', async () => {
  const edit = call('edit', { file_path: 'a.txt', old_string: 'absent', new_string: 'x' });

  const run = await stack.run(
    { files: { 'a.txt': 'old\n' }, root: { children: [leaf('a')] } },
    { maxAttempts: 1 },
    { reply: ({ step }) => (step === 'exec' ? edit : undefined) },
  );

  expect(stack.calls('exec')).toHaveLength(10);
  expect(nodeIn(run, 'root/a').status).toBe('stuck');
  expect(JSON.stringify(run.attention)).toContain('same failing edit call 10 times');
});

it('fits every request when twenty children report 100 KB and a check prints 50 MB', async () => {
  const flood = 'echo FIRST; yes 0123456789 | head -c 50000000; echo; echo LAST';
  const report = (length) => ({
    status: 'done',
    summary: 'Done. '.repeat(600),
    notes: 'n'.repeat(length),
  });
  // Billed as short, or `max_tokens` would cut it. It is refused, and comes again at the most allowed.
  const reply = ({ step, node, body }) => {
    const turn = body.messages.filter(({ role }) => role === 'assistant').length;
    if (step !== 'exec' || node === 'root' || turn === 0) return undefined;
    return { ...call('submit', report(turn === 1 ? 100_000 : 8000)), outputTokens: 1000 };
  };
  const root = {
    review: true,
    checks: [`${flood}; test -e repaired.txt`],
    owns: ['.'],
    children: leaves(20),
    attempts: [{ run: [flood], write: { 'repaired.txt': '' } }],
  };

  const run = await stack.run(
    { root },
    { budgetUsd: null, maxConcurrency: 20, previews: false },
    { reply, contextWindow: 200_000 },
  );

  expect(Object.keys(filesOn(run))).toHaveLength(21);
  expect(stack.mock.calls.filter(({ status }) => status !== 200)).toEqual([]);
  expect(told(stack.calls('exec', 'root/l0').at(-1))).toMatch(/notes.*8000/);
  expect(told(stack.calls('review', 'root')[0]).match(/## .*? \(done\)/g)).toHaveLength(20);
  expect(told(stack.calls('exec', 'root')[0])).toContain('LAST\\n[exited with code 1]');
  const [log] = await checkLogs(run.id);
  expect(log.length).toBeLessThan(300_000);
  expect(log).toMatch(/\nFIRST\n.*left out.*\nLAST\n\[exited with code 1\]/s);
});

// Only Linux gives each command a loopback of its own.
if (process.platform === 'linux') {
  describeWith(['sandbox'], 'two checks', () => {
    it('listen on the same port at once, and each reaches its own server', async () => {
      const server = `
        const name = process.argv[2];
        const server = require('node:http').createServer((_, response) => response.end(name));
        server.listen(8080, '127.0.0.1', async () => {
          const from = Date.now();
          await new Promise((resolve) => setTimeout(resolve, 4000));
          const answer = await (await fetch('http://127.0.0.1:8080')).text();
          console.log('listened', from, Date.now());
          process.exit(answer === name ? 0 : 1);
        });`;
      const children = ['a', 'b'].map((key) => leaf(key, { checks: [`node server.cjs ${key}`] }));

      const run = await stack.run(
        { files: { 'server.cjs': server }, root: { children } },
        { maxAttempts: 1 },
      );

      expect(run.status).toBe('succeeded');
      const [a, b] = (await checkLogs(run.id)).map((log) => /listened (\d+) (\d+)/.exec(log));
      expect(Math.max(a[1], b[1])).toBeLessThan(Math.min(a[2], b[2]));
    });
  });
}
