// Usage: node bench/limits/measure.js [sockets] [crowd] [upload]. Linux only, since it reads /proc.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { io } from 'socket.io-client';
import { BIN, startStack, TOKEN } from '../dashboard/stack.js';

const SCENARIO = {
  prompt: 'Write a file.',
  root: { children: [{ key: 'a', attempts: [{ write: { 'a.txt': 'a\n' } }] }] },
};
/** It pauses before its first model call. */
const IDLE_RUN = { prompt: 'Wait.', budgetUsd: 0.001 };

const times = (count, make) => Array.from({ length: count }, (_, n) => make(n));
const rssMb = (pid) =>
  Math.round(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1] / 1024);

async function follow({ url }, runId) {
  const socket = io(url, { auth: { token: TOKEN }, forceNew: true, transports: ['websocket'] });
  const heard = { socket, seq: 0, problems: 0 };
  socket.on('events', (events) => (heard.seq = events.at(-1).seq));
  socket.on('problem', () => heard.problems++);
  socket.on('connect', () => socket.emit('subscribe', { runId, after: heard.seq }));
  await once(socket, 'connect');
  return heard;
}

/** Twenty clients subscribe to a long log, and read nothing. */
async function sockets(stack) {
  const { id } = await stack.api('/runs', IDLE_RUN);
  const value = randomBytes(75_000).toString('base64');
  for (let version = 1; version <= 200; version++) {
    await stack.api(`/runs/${id}/edits`, {
      nodeId: 'root',
      version,
      field: 'brief',
      value: `${version}${value}`.slice(0, 100_000),
    });
  }
  let logBytes = 0;
  for (
    let after = 0, events;
    (events = (await stack.api(`/runs/${id}/events?after=${after}`)).events).length > 0;
    after += events.length
  ) {
    logBytes += JSON.stringify(events).length;
  }
  const beforeMb = rssMb(stack.pid);
  const stalled = await Promise.all(
    times(20, async () => {
      const { socket } = await follow(stack, id);
      const { ws } = socket.io.engine.transport;
      ws.pause();
      return { socket, ws };
    }),
  );
  let peakMb = 0;
  for (let tick = 0; tick < 150; tick++)
    peakMb = Math.max(peakMb, await sleep(200, rssMb(stack.pid)));
  for (const { socket, ws } of stalled) {
    socket.disconnect();
    ws.terminate();
  }
  return { logMb: Math.round(logBytes / 1e6), beforeMb, peakMb };
}

/** A hundred runs at once on one token, each with two sockets and a poll. Any refusal throws. */
async function crowd(stack) {
  const started = performance.now();
  let polls = 0;
  const runs = await Promise.all(
    times(100, async () => {
      let run = await stack.api('/runs', { prompt: SCENARIO.prompt, poll: false, previews: false });
      const followers = await Promise.all(times(2, () => follow(stack, run.id)));
      for (; run.status === 'running'; polls++)
        run = await sleep(100).then(() => stack.api(`/runs/${run.id}`));
      while (followers.some(({ seq, problems }) => seq < run.seq && problems === 0))
        await sleep(100);
      return { run, followers };
    }),
  );
  const followers = runs.flatMap((one) => one.followers);
  for (const { socket } of followers) socket.disconnect();
  const seconds = Math.round((performance.now() - started) / 1000);
  return {
    succeeded: runs.filter(({ run }) => run.status === 'succeeded').length,
    socketProblems: followers.filter(({ problems }) => problems > 0).length,
    pollsPerMinute: Math.round((60 * polls) / seconds),
    seconds,
  };
}

/** The time until `echelon run` has its run, and what it sent. */
async function upload(stack, folder) {
  const env = {
    PATH: process.env.PATH,
    HOME: folder,
    ECHELON_URL: stack.url,
    ECHELON_TOKEN: TOKEN,
  };
  const results = {};
  for (const [files, bytes] of [
    [20, 2000],
    [10_000, 20_000],
  ]) {
    const cwd = join(folder, `repository-${files}`);
    const git = (...args) =>
      execa(
        'git',
        ['-c', 'user.name=Bench', '-c', 'user.email=bench@example.com', '-c', 'gc.auto=0', ...args],
        { cwd },
      );
    const commit = async (count) => {
      for (let n = 0; n < count; n++) {
        mkdirSync(join(cwd, `${n % 100}`), { recursive: true });
        writeFileSync(join(cwd, `${n % 100}/${n}`), randomBytes(bytes));
      }
      await git('init');
      await git('add', '--all');
      await git('commit', '-m', 'Work');
    };
    const submit = async () => {
      const started = performance.now();
      const args = [BIN, 'run', 'Wait.', '--budget-usd', '0.001'];
      let sent = 'nothing';
      for await (const line of execa(process.execPath, args, {
        cwd,
        env,
        extendEnv: false,
        reject: false,
      }).iterable({ from: 'stderr' })) {
        sent = /^Uploading (.*)…/.exec(line)?.[1] ?? sent;
        if (line.startsWith('Run '))
          return `${sent}, ${((performance.now() - started) / 1000).toFixed(1)} s`;
      }
      throw new Error('The run was refused.');
    };
    await commit(files);
    await git('repack', '-ad');
    const [first, again] = [await submit(), await submit()];
    await commit(1);
    results[`${files} files`] = { first, again, afterACommit: await submit() };
  }
  return results;
}

const parts = { sockets, crowd, upload };
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(parts)) {
  const folder = mkdtempSync(join(tmpdir(), 'echelon-limits-'));
  // With a root that holds no repository, each one is uploaded.
  const stack = await startStack(folder, SCENARIO, { ECHELON_ALLOWED_ROOTS: join(folder, 'none') });
  try {
    console.log(name, await parts[name](stack, folder), `load ${loadavg()[0].toFixed(1)}`);
  } finally {
    await stack.stop();
    rmSync(folder, { recursive: true, force: true });
  }
}
