import type { RunSummary } from '@echelon/domain';
import { EXIT, type ExitCode } from '../exit';
import { interruption, unlessAborted } from '../signals';
import { connect } from '../stack/connect';
import { print, printJson, tell } from '../view/output';
import { runTable } from '../view/run-table';
import { paintFor } from '../view/text';

interface Flags {
  limit: number;
  status?: RunSummary['status'][];
  dataDir?: string;
  json?: boolean;
}

export async function list({ limit, status, dataDir, json }: Flags): Promise<ExitCode> {
  const signal = interruption();
  const { client, hint } = await connect(dataDir, signal);
  const found = await unlessAborted(signal, take(client.allRuns(status), limit + 1));
  const runs = found.slice(0, limit);

  if (json) printJson({ runs });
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
