import type { RunSummary } from '@echelon/domain';
import { EXIT, type ExitCode } from '../exit';
import { print, printJson, tell } from '../view/output';
import { runTable } from '../view/run-table';
import { paintFor } from '../view/text';
import { query, type QueryFlags } from './query';

interface Flags extends QueryFlags {
  limit: number;
  status?: RunSummary['status'][];
}

export async function list({ limit, status, ...flags }: Flags): Promise<ExitCode> {
  const { answer: found, hint } = await query(flags, (client) =>
    take(client.allRuns(status), limit + 1),
  );
  const runs = found.slice(0, limit);

  if (flags.json) printJson({ runs });
  else if (runs.length > 0) print(runTable(runs, paintFor(process.stdout)));
  else if (status) tell(`No run is ${status.join(' or ')}.`);
  else tell(`No runs yet. Start one with: ${hint('run', 'What to build')}`);
  if (found.length > limit) tell('There are older runs. Raise --limit to see them.');
  return EXIT.ok;
}

async function take(all: AsyncIterable<RunSummary>, most: number): Promise<RunSummary[]> {
  const runs: RunSummary[] = [];
  for await (const run of all) if (runs.push(run) === most) break;
  return runs;
}
