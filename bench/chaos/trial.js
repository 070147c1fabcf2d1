// One run, from its submission to all that the invariants need to know of it.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { processesWith } from './processes.js';
import { git, makeRepository, SCENARIO } from './scenario.js';

/** Tight, so that the limit is really met. Each time that it pauses the run, it is raised by as much. */
const BUDGET_USD = 2;
const RUN_LIMIT_MS = 600_000;
/** For what trails a run's end: a dead worker's reservation, a frozen one's command, a socket. */
const SETTLE_LIMIT_MS = 60_000;

export async function tryRun({ fleet, model }, number, seed) {
  const repo = join(fleet.dir, 'repositories', `run-${number}.d`);
  await makeRepository(repo);
  const input = { prompt: SCENARIO.prompt, repo, budgetUsd: BUDGET_USD, poll: false };
  // The socket is on one gateway, and commands go to the other while that is up.
  const { client } = fleet.gateways[number % 2];
  const ask = (request) => fleet.ask(request, number + 1);
  const { id } = await ask((other) => other.submit(input, repo));
  if (seed !== null) model.seeds.set(id, `${seed} ${number}`);

  const heard = [];
  const leaving = new AbortController();
  const following = listen(client, id, heard, leaving.signal);
  const { run, budgets } = await seeThrough(fleet, ask, id);

  const [money] = await settled(
    () => fleet.postgres.rows('SELECT * FROM budgets WHERE run_id = $1', [id]),
    ([{ reserved_nanos }]) => Number(reserved_nanos) === 0 && heard.length >= run.seq,
  );
  leaving.abort();
  const rowsOf = (text) => fleet.postgres.rows(text, [id]);
  const events = await rowsOf('SELECT event FROM events WHERE run_id = $1 ORDER BY seq');
  const entries = await rowsOf('SELECT entry::text FROM transcripts WHERE run_id = $1');
  const stored = entries.map(({ entry }) => entry).join();
  return {
    ...{ number, run, heard, socketError: await following },
    events: events.map(({ event }) => event),
    tree: run.branch && (await git(repo, 'rev-parse', `${run.branch}^{tree}`)),
    budgets: [...budgets, money],
    billedNanos: model.billedNanos(id),
    purchases: model
      .purchasesOf(id)
      .map((one) => ({ ...one, isStored: stored.includes(one.mark) })),
    strays: await settled(
      () => processesWith(repo),
      (found) => found.length === 0,
    ),
  };
}

/** Resolves to the reason why the socket gave up, if it did. */
async function listen(client, id, heard, signal) {
  let isFollowing = false;
  const options = {
    ...{ signal, patienceMs: Infinity, until: () => false },
    onConnection: () => (isFollowing = true),
    onEvents: (events) => heard.push(...events),
  };
  for (;;) {
    const error = await client.follow(id, () => undefined, options).catch((cause) => cause);
    if (signal.aborted) return null;
    if (isFollowing) return error.message;
    await sleep(500);
  }
}

/** Waits for the run to end. It does nothing for it but raise its budget. */
async function seeThrough(fleet, ask, id) {
  const budgets = [];
  for (const deadline = Date.now() + RUN_LIMIT_MS; Date.now() < deadline; await sleep(500)) {
    const [row] = await fleet.postgres.rows(
      'SELECT summary, budgets.* FROM runs JOIN budgets ON run_id = id WHERE id = $1',
      [id],
    );
    const { status, pauseCause, budgetUsd } = row.summary;
    if (status === 'running') continue;
    if (pauseCause !== 'usd') break;
    budgets.push(row);
    await ask((client) => client.setBudget(id, { budgetUsd: budgetUsd + BUDGET_USD }));
  }
  return { run: await ask((client) => client.get(id)), budgets };
}

/** The first reading that is final, or the last one. */
export async function settled(read, isFinal) {
  for (const deadline = Date.now() + SETTLE_LIMIT_MS; ; await sleep(250)) {
    const reading = await read();
    if (isFinal(reading) || Date.now() > deadline) return reading;
  }
}
