import { EXIT, type ExitCode } from '../exit';
import { interruption, unlessAborted } from '../signals';
import { connect } from '../stack/connect';
import { fleetReport } from '../view/fleet';
import { print, printJson } from '../view/output';
import { paintFor } from '../view/text';

export async function workers(flags: { dataDir?: string; json?: boolean }): Promise<ExitCode> {
  const signal = interruption();
  const { client } = await connect(flags.dataDir, signal);
  const fleet = await unlessAborted(signal, client.fleet.get());

  if (flags.json) printJson(fleet);
  else print(fleetReport(fleet, paintFor(process.stdout)));
  return EXIT.ok;
}
