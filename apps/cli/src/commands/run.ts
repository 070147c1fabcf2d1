import { existsSync } from 'node:fs';
import { isAbsolute, resolve } from 'node:path';
import { ProblemError } from '@echelon/client';
import { type Problem, type RunInput, runInputSchema, type RunRequest } from '@echelon/domain';
import { SetupError } from '@echelon/settings';
import type { ExitCode } from '../exit';
import { canAsk, followAndReport } from '../following';
import { type LimitFlag, limitOf } from '../parsers';
import { submitRun } from '../remote/submit';
import { Interrupted, interruption, unlessAborted } from '../signals';
import { connect } from '../stack/connect';
import { tell } from '../view/output';

interface Flags extends Omit<RunRequest, 'prompt' | 'budgetUsd' | 'budgetMinutes'> {
  repo: string;
  budgetUsd?: LimitFlag;
  budgetMinutes?: LimitFlag;
  dataDir?: string;
  json?: boolean;
  yes?: boolean;
}

export async function run(
  prompt: string,
  { dataDir, json, yes, ...flags }: Flags,
): Promise<ExitCode> {
  // This process may live for hours, and anyone on the machine can read its command line.
  if (/:\/\/.*@/.test(flags.repo)) process.title = 'echelon run';
  const isAttended = canAsk(json);
  const input = parseInput({
    ...flags,
    prompt,
    interactive: flags.interactive ?? (isAttended && !yes),
    repo: locate(flags.repo),
    budgetUsd: limitOf(flags.budgetUsd),
    budgetMinutes: limitOf(flags.budgetMinutes),
  });

  const signal = interruption();
  const connection = await connect(dataDir, signal, {
    needsKey: true,
    checkLocally: () => checkRepository(input),
  });
  const onUpload = (bytes: number): void => tell(`Uploading ${sizeOf(bytes)}…`);
  const submitted = await unlessAborted(signal, submitRun(connection, input, onUpload)).catch(
    async (error: unknown) => {
      if (error instanceof Interrupted) {
        tell(`\nThe run may have been submitted. To see: ${connection.hint('list')}`);
        throw error;
      }
      if (!(error instanceof ProblemError)) return asBadField(error);
      throw error.problem.errors ? badFields(error.problem.errors) : error;
    },
  );
  // Someone who asks for approvals expects to give them, even with --yes.
  const wantsPrompts = !yes || Boolean(flags.approvePlan) || flags.approvalPolicy !== undefined;
  return followAndReport(connection, submitted, signal, json, isAttended && wantsPrompts);
}

function parseInput(request: RunRequest): RunInput {
  const parsed = runInputSchema.safeParse(request);
  if (parsed.success) return parsed.data;
  const errors = parsed.error.issues.map(({ path, message }) => ({
    field: path.join('.'),
    message,
  }));
  throw badFields(errors);
}

/** Names the API's fields as the person typed them. */
function badFields(errors: NonNullable<Problem['errors']>): SetupError {
  const lines = errors.map(({ field, message }) => {
    const flag = `--${field.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
    return `${field === 'prompt' ? 'The prompt' : flag}: ${message}`;
  });
  return new SetupError(lines.join('\n'));
}

/** As for git, a colon before any slash makes it a URL, unless there is such a folder. */
function locate(repo: string): string {
  return /^[^/]+:/.test(repo) && !existsSync(repo) ? repo : resolve(repo);
}

async function checkRepository({ repo, ref }: RunInput): Promise<void> {
  if (repo === undefined || !isAbsolute(repo)) return;
  const { findLocalStart } = await import('@echelon/workspace');
  await findLocalStart(repo, ref).catch(asBadField);
}

async function asBadField(error: unknown): Promise<never> {
  const { RepositoryError } = await import('@echelon/workspace');
  throw error instanceof RepositoryError ? badFields([error]) : error;
}

function sizeOf(bytes: number): string {
  return bytes < 2 ** 20 ? `${Math.ceil(bytes / 1024)} KB` : `${(bytes / 2 ** 20).toFixed(1)} MB`;
}
