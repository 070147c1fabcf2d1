import { startMockModel } from '@echelon/mock-model';
import { SetupError } from '@echelon/settings';
import { EXIT, type ExitCode } from '../exit';
import { readScenario } from '../scenario';
import { aborted, interruption } from '../signals';
import { print } from '../view/output';

interface Flags {
  scenario?: string;
  port: number;
  hold?: string;
}

export async function mockModel({ scenario: path, port, hold: holdDir }: Flags): Promise<ExitCode> {
  if (path === undefined && holdDir === undefined) {
    throw new SetupError('The mock model has nothing to say. Give --scenario FILE or --hold DIR.');
  }
  const signal = interruption();
  const scenario = path === undefined ? undefined : await readScenario(path);
  const model = await startMockModel({ scenario, port, holdDir }).catch((error: Error) => {
    const { syscall } = error as NodeJS.ErrnoException;
    if (syscall === undefined) throw error;
    throw new SetupError(
      syscall === 'listen'
        ? `Port ${port} is in use or not allowed. Give another --port, or 0 for any free one.`
        : `Cannot use the folder ${holdDir} (${error.message}). Give --hold another.`,
    );
  });

  print(`The mock model is up at ${model.url}`);
  print(`Use it with ANTHROPIC_BASE_URL=${model.url} and any made-up ANTHROPIC_API_KEY.`);
  if (holdDir !== undefined) print(`Each request waits in ${holdDir} for its reply.`);
  await aborted(signal);
  await model.close();
  return EXIT.ok;
}
