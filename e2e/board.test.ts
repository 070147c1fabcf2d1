import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { until } from '@echelon/testing';
import { beforeEach, describe, expect, it } from '@jest/globals';
import { colliding } from './support/collision';
import { idIn, person } from './support/person';
import { leaves, nodeIn, TOKEN, useStack } from './support/stack';

const stack = useStack({ config: { beat: { stallMinutes: 0.005 } } });
const { home, ...shell } = person();
const remote = () => ({ ECHELON_URL: stack.url, ECHELON_TOKEN: TOKEN });
const echelon = (...args) => shell.echelon(args, remote());
const short = ({ id }) => id.slice(0, 8);
const listed = async () => (await stack.client.board.priorities()).map(({ id }) => id);

beforeEach(() => stack.client.board.setPriorities([]));

describe('the list of priorities', () => {
  it('is kept from the command line', async () => {
    const file = join(home, 'priorities.yml');
    const lines = ['\uFEFF- id: search', '  description: Find things', '  criteria: [It is fast]'];
    writeFileSync(file, lines.join('\r\n'));
    await echelon('priorities', 'set', file);
    await echelon('priorities', 'add', 'checkout', 'Take money', '--rank', '1');
    expect((await echelon('priorities')).stdout).toBe(
      '1. checkout: Take money\n2. search: Find things\n   - It is fast',
    );

    await echelon('priorities', 'move', 'search', '1');
    expect(await listed()).toEqual(['search', 'checkout']);
    await echelon('priorities', 'remove', 'search');
    expect(await listed()).toEqual(['checkout']);

    const empty = echelon('priorities', 'set');
    empty.stdin.end('');
    expect(await empty).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(/is empty/) });
    expect(await listed()).toEqual(['checkout']);
  });

  it('refuses an unknown id with the valid ones, and an id used twice', async () => {
    const priorities = ['a', 'b'].map((id) => ({ id, description: 'NUL aside, \ud800 anything' }));
    expect((await stack.request('PUT', '/v1/priorities', { priorities })).body).toEqual({
      priorities,
    });
    const twice = { priorities: [priorities[0], priorities[0]] };
    expect((await stack.request('PUT', '/v1/priorities', twice)).status).toBe(400);
    expect((await stack.request('GET', '/v1/priorities')).body).toEqual({ priorities });

    expect(await echelon('run', 'Do it', '--priority', 'c')).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('--priority: There is no priority "c". Use one of a, b.'),
    });
  });
});

describe('the beat', () => {
  it('holds a colliding leaf until the other run has done its own, and no longer', async () => {
    const { older, younger, beat, held } = await colliding(stack);
    expect(beat.line).toContain(`held run ${short(younger)} behind run ${short(older)}`);
    expect(held.status).toBe('running');
    expect(nodeIn(held, 'root/b').detail).toContain(`held behind run ${short(older)}`);

    older.release();

    expect((await stack.atRest(younger.id)).status).toBe('succeeded');
    const [done] = (await stack.events(older.id, 'node.done')).filter(
      ({ nodeId }) => nodeId === 'root/b',
    );
    const [released] = await stack.events(younger.id, 'leaves.released');
    expect(released.at >= done.at).toBe(true);
    expect((await stack.client.board.beats(1))[0].number).toBe(beat.number);
  });

  it('shows a hold on the board, with a command that lifts it', async () => {
    const { younger } = await colliding(stack);
    const { stdout } = await echelon('board');

    await shell.type(stdout, ` lift ${short(younger)}`, remote());

    expect((await stack.atRest(younger.id)).status).toBe('succeeded');
    expect(await stack.events(younger.id, 'leaves.released')).toMatchObject([
      { actor: 'operator', reason: 'Lifted by operator.' },
    ]);
  });

  it('lends idle slots, and reports stalled steps though nothing has changed', async () => {
    const executing = stack.hold({ step: 'exec' });
    const run = await stack.submit({ root: { children: leaves(6) } }, { previews: false });
    await executing.reached(4);
    expect((await echelon('beat')).stdout).toContain(`let run ${short(run)} use 6 slots`);
    await executing.reached(6);

    const { stateHash } = await stack.client.board.beat();
    await until(async () => (await stack.client.board.get()).stalled.length === 6, 'six stalls');

    expect(await stack.client.board.beat()).toMatchObject({
      ...{ stateHash, changed: false, acts: [] },
      line: `Run ${short(run)} has 6 of 16 slots; 6 steps have stalled`,
      stalled: Array(6).fill({ runId: run.id, kind: 'exec', state: 'silent' }),
    });
  });

  it('never widens a run past the limit that its person gave, until they allow it', async () => {
    await stack.client.board.setPriorities([{ id: 'search', description: 'Find things' }]);
    const executing = stack.hold({ step: 'exec' });
    const input = { previews: false, priority: 'search', maxConcurrency: 2 };
    const { id } = await stack.submit({ root: { children: leaves(5) } }, input);
    await executing.reached(2);

    const { acts } = await stack.client.board.beat();

    expect(acts).toMatchObject([{ act: 'escalate', choices: { recommended: 'allow 5' } }]);
    expect(await stack.stepsOf(id, 'exec')).toHaveLength(2);
    const [item] = (await stack.client.get(id)).attention;
    await stack.client.answer(id, item.id, { answer: 'allow 5' });
    expect(await stack.stepsOf(id, 'exec')).toHaveLength(5);
  });

  it('asks about a run with no priority, which `echelon run` tells of and follows to its end', async () => {
    await stack.client.board.setPriorities([{ id: 'search', description: 'Find things' }]);
    await stack.script({ root: { children: leaves(1) } });
    const executing = stack.hold({ step: 'exec' });
    const following = echelon('run', 'Do the work.', '--json');
    await executing.reached();

    await stack.client.board.beat();
    const [note] = await following.says(/serves no priority[^]*answer (\S+) .*\n/);
    const [, id, item] = /answer (\S+) (\S+)/.exec(note);
    await stack.client.answer(id, item, { answer: 'serve search' });
    executing.release();

    const result = await following;
    expect(result.exitCode).toBe(0);
    expect(JSON.parse(result.stdout)).toMatchObject({
      id: expect.stringContaining(idIn(result)),
      priority: 'search',
    });
  });
});
