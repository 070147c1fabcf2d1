import { EXIT, type ExitCode } from '../exit';
import { fleetReport } from '../view/fleet';
import { printResult } from '../view/output';
import { paintFor } from '../view/text';
import { query, type QueryFlags } from './query';

export async function workers(flags: QueryFlags): Promise<ExitCode> {
  const { answer: fleet } = await query(flags, (client) => client.fleet.get());
  printResult(flags, fleet, fleetReport(fleet, paintFor(process.stdout)));
  return EXIT.ok;
}
