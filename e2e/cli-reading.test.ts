// Looking at runs with no terminal. The tests share one run, from its plan to its branch.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startPostgres } from '@echelon/testing';
import { afterAll, beforeEach, describe, expect, it } from '@jest/globals';
import pg from 'pg';
import { BIN } from './support/bin';
import { idIn, mock, person, script } from './support/person';
import { leaf } from './support/stack';

const postgres = await startPostgres();
const ESCAPED = 'a \x1b[2J b\n';

describe('a run, from a script', () => {
  const { home, repo, echelon, type } = person({ DATABASE_URL: postgres.url });
  const json = async (...args) => JSON.parse((await echelon([...args, '--json'])).stdout);
  const shell = (line) => type(`'${process.execPath}' '${BIN}' ${line}`, line);
  let id;
  let planned;
  let gate;

  beforeEach(() => {
    gate = null;
    const attempts = [{ write: { 'a.txt': 'no\n' } }, { write: { 'a.txt': ESCAPED } }];
    const checks = [`echo checking; grep -q ' b' a.txt`];
    return script(
      { root: { children: [leaf('a', { attempts, checks, approval: true })] } },
      { reply: ({ step }) => (step === 'review' ? (gate ?? undefined) : undefined) },
    );
  });

  it('stops at a plan of one leaf with its forecast, from a file as Windows saves it', async () => {
    writeFileSync(join(home, 'task.md'), '\ufeffAdd a.\r\nThen stop.\r\n');
    const flags = ['--plan-only', '--approval-policy', 'All.'];

    planned = await echelon(['run', '--file', join(home, 'task.md'), ...flags]);

    id = idIn(planned);
    expect(planned.exitCode).toBe(3);
    expect(planned.stdout).toMatch(
      /root\/a[^]*Forecast +\$\d.* for 1 leaf[^]* approve [\da-f]{8} /,
    );
    expect(mock.calls.map(({ step }) => step)).not.toContain('exec');
    expect(await json('status', id)).toMatchObject({
      prompt: 'Add a.\nThen stop.',
      status: 'waiting',
    });
    expect((await echelon(['status'])).stdout).toMatch(new RegExp(`Needs you\n${id} .*\n +plan-`));
  });

  it('plans again when rejected, and goes on when approved, while `logs` follows', async () => {
    const again = await echelon(['reject', id, '--note', 'Shorter.']);
    expect(again.exitCode).toBe(3);
    let release;
    gate = new Promise((resolve) => (release = resolve));

    const approving = type(again.stdout, ` approve ${id}`);
    await approving.says(/attempt 2/);
    const following = echelon(['logs', id, 'a', '--follow', '--json']);
    await following.says(/"type":"gate"/);
    release();

    const entries = (await following).stdout.split('\n').map((line) => JSON.parse(line));
    const gates = entries.filter((entry) => entry.type === 'gate');
    expect(gates.map((one) => [one.gate, one.isPassed])).toEqual([
      ['check', false],
      ['check', true],
      ['review', true],
    ]);
    const turns = entries.filter((entry) => entry.type === 'turn');
    const names = turns.map(({ conversation, position }) => `${conversation.name} ${position}`);
    expect(new Set(names).size).toBe(names.length);
    expect(entries).toHaveLength((await json('logs', id, 'a')).entries.length);
    expect((await approving).exitCode).toBe(3);
    expect((await echelon(['approve', id, 'a'])).exitCode).toBe(0);
  });

  it('prints plain text into a pipe', async () => {
    const expected = [
      [['list', '--status', 'succeeded'], new RegExp(`^${id} +succeeded`, 'm')],
      [['status', id.slice(0, 4)], /Succeeded[^]*1\/1 leaves done[^]*By tier[^]*git merge/],
      [['show', id], /Request\n +Add a.\n +Then stop./],
      [['logs', id, 'a'], /== exec[^]*Calls[^]*check gate failed[^]*\| checking[^]*review gate/],
      [['timeline', id], /\* .* plan +person[^]*\* .* exec .*root\/a/],
      [['diff', id], /^\+a <U\+001B>/m],
      [['diff', id, '--stat'], /a.txt +\+1 -0/],
      [['edit', id, 'a', '--dry-run'], /Starts again\n +- root\/a/],
    ];

    const results = await Promise.all(expected.map(([args]) => echelon(args)));

    expect(results).toMatchObject(
      expected.map(([, text]) => ({ exitCode: 0, stdout: expect.stringMatching(text) })),
    );
    expect(results.map(({ all }) => all).join()).not.toContain('\x1b');
    expect((await json('status', id)).status).toBe('succeeded');
  });

  it('gives a patch that applies, and says nothing when the pipe closes', async () => {
    await shell(`diff ${id} --raw | git apply`);
    expect(readFileSync(join(repo, 'a.txt'), 'utf8')).toBe(ESCAPED);

    const reading = echelon(['logs', id, 'a', '--full']);
    reading.stdout.destroy();
    expect(await reading).toMatchObject({ exitCode: 0, stderr: '' });
  });

  it('refuses the start of an id that two runs share, and names both', async () => {
    const twin = `${id}-0000-4000-8000-000000000000`;
    const database = new pg.Client(postgres.url);
    await database.connect();
    await database.query(
      `INSERT INTO runs (id, seq, status, summary, request_hash)
       SELECT $1, seq, status, summary, request_hash FROM runs`,
      [twin],
    );

    const { exitCode, stderr } = await echelon(['cancel', id]);
    await database.query('DELETE FROM runs WHERE id = $1', [twin]).finally(() => database.end());

    expect(exitCode).toBe(2);
    expect(stderr).toContain(twin);
    expect(stderr).toContain((await json('status', id)).id);
  });

  it('starts a run in a new repository from standard input, and leaves it going', async () => {
    const starting = echelon(['run', '--detach', '--new-repo', '--plan-only']);
    starting.stdin.end(Buffer.from('\ufeffCafé\r\nau lait\r\n', 'utf16le'));
    const { exitCode, stdout } = await starting;

    expect(exitCode).toBe(0);
    expect(await json('watch', stdout)).toMatchObject({
      id: stdout,
      prompt: 'Café\nau lait',
      repo: expect.not.stringContaining(repo),
      attention: [{ kind: 'plan' }],
    });
  });

  it('exits 2 for bad input, and says what to do', async () => {
    writeFileSync(join(home, 'binary'), Buffer.alloc(10));
    writeFileSync(join(home, 'long'), 'x'.repeat(1_000_001));
    const expected = [
      [['run', '--file', join(home, 'binary')], /not text/],
      [['run', '--file', join(home, 'long')], /over 1 MB/],
      [['run', 'Add', 'a', 'flag'], /in quotes/],
      [['approve', id], /Nothing waits for approval/],
      [['logs', id, 'c'], /no node "c"/],
      [['status', 'zzzz'], /no run with that id/],
    ];

    const results = await Promise.all(expected.map(([args]) => echelon(args)));

    expect(results).toMatchObject(
      expected.map(([, text]) => ({ exitCode: 2, stderr: expect.stringMatching(text) })),
    );
  });
});

afterAll(() => postgres.stop());
