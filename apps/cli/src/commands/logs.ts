import { EventEmitter, once } from 'node:events';
import type { Client, RunUpdate } from '@echelon/client';
import { isSettled, ROOT, type RunEvent, runStatus } from '@echelon/domain';
import { EXIT, type ExitCode } from '../exit';
import { type LogEntry, type LogPart, LogReader } from '../logs/reader';
import { logWriter } from '../logs/text';
import { readNode } from '../lookup';
import { unlessAborted } from '../signals';
import { commands } from '../view/hint';
import { print, printJson, tell } from '../view/output';
import { pageFor } from '../view/page';
import { isTerminal } from '../view/text';
import { openRun, type RunFlags } from './open-run';

interface Flags extends RunFlags {
  follow?: boolean;
  full?: boolean;
  only?: LogPart;
}

export async function logs(id: string, name: string | undefined, flags: Flags): Promise<ExitCode> {
  const { connection, signal, run } = await openRun(id, flags);
  const { client } = connection;
  const { node } = await unlessAborted(signal, readNode(client, run, name ?? ROOT));
  const reader = new LogReader(client, run.id, node.id, flags.only);
  const linesOf = logWriter(pageFor(process.stdout), flags.full ?? false);

  const entries: LogEntry[] = [];
  let isEmpty = true;
  const show = async (events: RunEvent[]): Promise<void> => {
    for await (const entry of reader.read(events)) {
      isEmpty = false;
      if (!flags.json) linesOf(entry).forEach(print);
      else if (flags.follow) printJson(entry, 0);
      else entries.push(entry);
    }
  };
  const reading = flags.follow
    ? follow(client, run.id, node.id, show)
    : flags.only === 'transcripts'
      ? show([])
      : client.allEvents(run.id).then(show);
  // A reader that has seen enough, such as `head`, closes the pipe.
  await unlessAborted(signal, Promise.race([reading, once(process.stdout, 'error')]));

  if (flags.json && !flags.follow) printJson({ entries });
  else if (isEmpty) tell(`${node.id} has logged nothing yet.`);
  const leaf = run.nodes.find(({ kind }) => kind === 'leaf');
  if (name === undefined && leaf && !flags.json && isTerminal(process.stdout)) {
    const heading = "That was the root's log. Each node has its own, such as:";
    tell(`\n${commands(heading, [connection.hint('logs', run.id, leaf.id)])}`);
  }
  return EXIT.ok;
}

/** Calls `show` after each change, one call at a time, until the node or the run comes to rest. */
async function follow(
  client: Client,
  runId: string,
  nodeId: string,
  show: (events: RunEvent[]) => Promise<void>,
): Promise<void> {
  const events: RunEvent[] = [];
  const changes = new EventEmitter();
  const wake = (): void => void changes.emit('change');
  const isAtRest = ({ run }: RunUpdate): boolean => {
    const node = run.nodes.get(nodeId);
    return runStatus(run) !== 'running' || !node || (nodeId !== ROOT && isSettled(node));
  };
  const nextChange = (): Promise<boolean> => once(changes, 'change').then(() => false);

  let changed = nextChange();
  const ended = client
    .follow(runId, wake, {
      until: isAtRest,
      onTurns: wake,
      onEvents: (more) => events.push(...more),
    })
    .then(() => true);
  for (let isLast = false; !isLast;) {
    isLast = await Promise.race([ended, changed]);
    // Listening starts before the read, so a change during it is not missed.
    changed = nextChange();
    await show([...events]);
  }
}
