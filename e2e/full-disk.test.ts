// One process, whose data folder is a small disk. The private database has another.
import { randomBytes, randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describeWith, tempDir, until } from '@echelon/testing';
import { expect, it } from '@jest/globals';
import pg from 'pg';
import { fill, withDisks } from './support/namespaces';
import { freeze, whenNamed } from './support/processes';
import { filesOn, makeRepository } from './support/repository';
import { leaf, nodeIn, told, useStack, writing } from './support/stack';

const MIB = 2 ** 20;

describeWith(['linux', 'sandbox'], 'a full disk', () => {
  const data = tempDir();
  const database = join(data, 'postgres');
  const stack = useStack({
    config: { workers: { minFreeDiskMb: 0 } },
    flags: ['--data-dir', data],
    wrapper: withDisks({ [data]: '64m', [database]: '128m' }),
  });
  const fillUp = (dir, leftBytes) => fill(stack.processes.get('all').pid, dir, leftBytes);
  const isTold = (run) => /disk that holds .* is full/.test(nodeIn(run, 'root/a')?.detail);

  async function expectUndisturbed(id, files = { 'a.txt': 'a\n' }, turns = 2) {
    const run = await stack.atRest(id);
    expect([run.status, nodeIn(run, 'root/a').attempts]).toEqual(['succeeded', 1]);
    expect([filesOn(run), run.unconfirmedUsd]).toEqual([files, 0]);
    expect(stack.calls('exec')).toHaveLength(turns);
  }

  it('puts off a check, which costs no attempt and is not taken for flaky', async () => {
    const name = `check-${randomUUID()}`;
    // It tidies up, as compilers do, so the disk no longer looks full when it has failed.
    const checks = [`(exec -a ${name} sleep 2); head -c 20M /dev/zero > big || { rm big; false; }`];
    const { id } = await stack.submit({ root: { children: [leaf('a', { checks })] } });

    const wake = freeze(await whenNamed(name));
    const free = fillUp(data, 10 * MIB);
    wake();

    await stack.when(id, isTold, 'the run to say that the disk is full').finally(free);
    await expectUndisturbed(id);
    expect(await stack.events(id, 'check.flaked')).toEqual([]);
  });

  it("does a file tool's write again, and never tells the model that it failed", async () => {
    const files = { 'a.txt': 'a\n'.repeat(12_000) };
    const calling = (name, input) => ({ content: [{ type: 'tool_use', name, input }] });
    let free;
    // The first turn opens the workspace. The second finds no room for its file.
    const reply = ({ step, body }) => {
      if (step !== 'exec' || body.messages.length > 3) return undefined;
      if (body.messages.length === 1) return calling('bash', { command: 'true' });
      free = fillUp(data, 20_000);
      return calling('write', { file_path: 'a.txt', content: files['a.txt'] });
    };
    const root = { children: [writing('a', files)] };
    const { id } = await stack.submit({ root }, {}, { reply });

    await stack.when(id, isTold, 'the run to say that the disk is full').finally(() => free());

    await expectUndisturbed(id, files, 4);
    expect(told(stack.calls('exec')[2])).toContain('Wrote 24000 bytes');
  });

  it('refuses a new run with the cause, and takes it once there is room', async () => {
    await stack.script({ root: { children: [leaf('a')] } });
    const input = { prompt: 'Go.', repo: makeRepository({ old: 'old\n' }).path };
    const free = fillUp(data);

    const { status, body } = await stack.request('POST', '/v1/runs', input).finally(free);

    expect([status, body.detail]).toEqual([507, expect.stringContaining('disk is full')]);
    const { id } = await stack.client.submit(input);
    await expectUndisturbed(id, { old: 'old\n', 'a.txt': 'a\n' });
  });

  it('keeps a reply that the database has no room for, and says so', async () => {
    const text = randomBytes(10_000).toString('base64');
    const exec = stack.hold({ step: 'exec' });
    const { id } = await stack.submit({ root: { children: [writing('a', { 'a.txt': text })] } });
    await exec.reached();
    const reasons = [];
    const following = stack.client.follow(id, ({ view }) => reasons.push(view.reason));
    await until(() => reasons.length > 0, 'the socket to catch up');
    const free = fillUp(database);

    exec.release();

    await until(() => /database.* disk/.test(reasons.at(-1)), 'word of the disk').finally(free);
    await following;
    await expectUndisturbed(id, { 'a.txt': text });
  });

  it('starts a database that it brought down again, once there is room', async () => {
    const exec = stack.hold({ step: 'exec' });
    const { id } = await stack.submit({ root: { children: [leaf('a')] } });
    await exec.reached();
    const { pid } = stack.processes.get('all');
    const read = (path) => readFileSync(`/proc/${pid}/root${database}/cluster/${path}`, 'utf8');
    const port = read('data/postmaster.pid').split('\n')[3];
    const client = new pg.Client(
      `postgres://echelon:${read('password').trim()}@127.0.0.1:${port}/postgres`,
    );
    await client.on('error', () => undefined).connect();
    const free = fillUp(database);

    // It cannot go on without a new file for its write-ahead log.
    const write = "SELECT pg_logical_emit_message(true, '', ''), pg_switch_wal()";
    await until(() => client.query(write).then(() => false, Boolean), 'the database to go down');
    stack.output = '';
    exec.release();
    await until(() => stack.output.includes('The database is unavailable'), 'a word');
    const { status } = await stack.request('GET', `/v1/runs/${id}`).finally(free);

    await until(async () => (await stack.request('GET', '/healthz')).status === 200, 'its return');
    expect(status).toBe(503);
    await expectUndisturbed(id);
  });
});
