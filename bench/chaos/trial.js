// One run, from its submission to all that the invariants need to know of it.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { processesWith } from './processes.js';
import { product } from '../support/product.js';
import { git, makeRepository, SCENARIO } from './scenario.js';

/** Runs take these in turn. One lost call uses up the last. At each pause it is raised by as much. */
const BUDGETS_USD = [2, 2, 0.5];
/** With no new event for this long, a run has stalled. */
const STALL_LIMIT_MS = 240_000;
/** For what trails a run's end: a dead worker's reservation, a frozen one's command, a socket. */
const SETTLE_LIMIT_MS = 60_000;
/** In nano-dollars, summed from the calls, and not taken from the totals that the product keeps. */
const READING = `SELECT summary, seq, calls.* FROM runs, LATERAL (
  SELECT coalesce(sum(nanos) FILTER (WHERE state <> 'reserved'), 0)::float8 AS spent,
    coalesce(sum(nanos) FILTER (WHERE state = 'reserved'), 0)::float8 AS reserved,
    coalesce(sum(nanos) FILTER (WHERE state = 'unconfirmed'), 0)::float8 AS unconfirmed
  FROM ledger WHERE run_id = runs.id
) AS calls WHERE id = $1`;

export async function tryRun({ fleet, model }, number, seed) {
  const repo = join(fleet.dir, 'repositories', `run-${number}.d`);
  await makeRepository(repo);
  const budgetUsd = BUDGETS_USD[number % BUDGETS_USD.length];
  const input = { prompt: SCENARIO.prompt, repo, budgetUsd, poll: false };
  // The socket is on one gateway, and commands go to the other while that is up.
  const { client } = fleet.gateways[number % 2];
  const ask = (request) => fleet.ask(request, number + 1);
  const { id } = await ask((other) => other.submit(input, repo));
  if (seed !== null) model.seeds.set(id, `${seed} ${number}`);

  const heard = [];
  const leaving = new AbortController();
  const following = listen(client, id, heard, leaving.signal);
  const { run, readings, read } = await seeThrough({ fleet, model }, ask, id, budgetUsd);

  await settled(read, ({ reserved }) => reserved === 0 && heard.length >= run.seq);
  leaving.abort();
  const rowsOf = (text) => fleet.postgres.rows(text, [id]);
  const events = await rowsOf('SELECT event FROM events WHERE run_id = $1 ORDER BY seq');
  const entries = await rowsOf('SELECT entry::text FROM transcripts WHERE run_id = $1');
  const stored = entries.map(({ entry }) => entry).join();
  return {
    ...{ number, run, heard, socketError: await following },
    events: events.map(({ event }) => event),
    tree: run.branch && (await git(repo, 'rev-parse', `${run.branch}^{tree}`)),
    readings,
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

/** Waits for the run to end, reading its money all the while. It only ever raises its budget. */
async function seeThrough({ fleet, model }, ask, id, raiseUsd) {
  const readings = [];
  let budgetUsd = raiseUsd;
  const read = async () => {
    // The bill first: it only grows, so the ledger must cover it a moment later too.
    const billed = model.billedNanos(id);
    const [{ summary, ...row }] = await fleet.postgres.rows(READING, [id]);
    const { status, pauseCause } = summary;
    readings.push({ ...row, status, pauseCause, billed, budget: product.toNanos(budgetUsd) });
    return readings.at(-1);
  };

  for (let moved = { at: Date.now() }; Date.now() < moved.at + STALL_LIMIT_MS; await sleep(500)) {
    const { seq, status, pauseCause } = await read();
    if (seq !== moved.seq) moved = { seq, at: Date.now() };
    if (status === 'running') continue;
    if (pauseCause !== 'usd') break;
    budgetUsd += raiseUsd;
    await ask((client) => client.setBudget(id, { budgetUsd }));
  }
  return { run: await ask((client) => client.get(id)), readings, read };
}

/** The first reading that is final, or the last one. */
export async function settled(read, isFinal) {
  for (const deadline = Date.now() + SETTLE_LIMIT_MS; ; await sleep(250)) {
    const reading = await read();
    if (isFinal(reading) || Date.now() > deadline) return reading;
  }
}
