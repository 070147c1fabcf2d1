import { isAbsolute } from 'node:path';
import { type RunInput, runInputSchema, type RunRequest, type RunView } from '@echelon/domain';
import { SetupError } from '@echelon/settings';
import { canAsk } from '../ask/can-ask';
import { EXIT, type ExitCode } from '../exit';
import { asFlags, badFields } from '../failure';
import { followAndReport } from '../following';
import { givenText } from '../given-text';
import { type LimitFlag, limitOf } from '../parsers';
import { locate, submitRun } from '../remote/submit';
import { Interrupted, interruption, unlessAborted } from '../signals';
import { connect, type Connection } from '../stack/connect';
import { commands } from '../view/hint';
import { print, printJson, tell } from '../view/output';
import { pushNotes } from '../view/pull-request';
import { oneLine } from '../view/text';

const UNQUOTED = 'Put the whole prompt in quotes, as in:\n  echelon run "Add a --verbose flag"';
const NO_PROMPT =
  'Say what to build: in quotes, with --file or --issue, or on standard input. For example:\n' +
  '  echelon run "Add a --verbose flag"';

const OTHER_NAMES = { prompt: 'The prompt', pullRequest: '--pr' };

interface Flags extends Omit<RunRequest, 'prompt' | 'budgetUsd' | 'budgetMinutes'> {
  repo: string;
  budgetUsd?: LimitFlag;
  budgetMinutes?: LimitFlag;
  dataDir?: string;
  json?: boolean;
  yes?: boolean;
  file?: string;
  planOnly?: boolean;
  detach?: boolean;
  newRepo?: boolean;
  pr?: boolean;
}

export async function run(
  argument: string | undefined,
  { dataDir, json, yes, pr, file, planOnly, detach, newRepo, ...flags }: Flags,
  { args }: { args: string[] },
): Promise<ExitCode> {
  if (args.length > 1) throw new SetupError(UNQUOTED);
  // This process may live for hours, and anyone on the machine can read its command line.
  if (/:\/\/.*@/.test(flags.repo)) process.title = 'echelon run';
  // It must not wait for a standard input that nobody will close.
  const isIssueAlone = flags.issue !== undefined && (argument ?? file) === undefined;
  const prompt = isIssueAlone ? 'Resolve the issue.' : await givenText(argument, file);
  // An empty standard input, as under cron or in CI, is no prompt at all.
  if (prompt === null || (prompt === '' && (argument ?? file) === undefined))
    throw new SetupError(NO_PROMPT);
  const isAttended = canAsk(json) && !detach;
  const input = parseInput({
    ...flags,
    prompt,
    pullRequest: pr,
    interactive: flags.interactive ?? (isAttended && !yes),
    approvePlan: planOnly ? 'always' : flags.approvePlan,
    repo: newRepo ? undefined : locate(flags.repo),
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
      return asBadField(error);
    },
  );
  if (detach) return leave(connection, submitted, json);
  // Someone who asks for approvals expects to give them, even with --yes.
  const wantsPrompts = !yes || Boolean(flags.approvePlan) || flags.approvalPolicy !== undefined;
  return followAndReport(connection, submitted, signal, json, {
    mayAsk: isAttended && wantsPrompts,
    stopsAtPlan: planOnly,
  });
}

function leave({ hint }: Connection, run: RunView, asJson = false): ExitCode {
  if (asJson) printJson(run);
  else print(run.id);
  for (const notice of [...run.notices, ...pushNotes(run)]) tell(`Note: ${oneLine(notice)}`);
  tell(commands('The run has started. To follow it:', [hint('watch', run.id)]));
  return EXIT.ok;
}

function parseInput(request: RunRequest): RunInput {
  const parsed = runInputSchema.safeParse(request);
  if (parsed.success) return parsed.data;
  const errors = parsed.error.issues.map(({ path, message }) => ({
    field: path.join('.'),
    message,
  }));
  throw badFields(errors, OTHER_NAMES);
}

async function checkRepository({ repo, ref }: RunInput): Promise<void> {
  if (repo === undefined || !isAbsolute(repo)) return;
  const { findLocalStart } = await import('@echelon/workspace');
  await findLocalStart(repo, ref).catch(asBadField);
}

async function asBadField(error: unknown): Promise<never> {
  const { RepositoryError } = await import('@echelon/workspace');
  if (error instanceof RepositoryError) throw badFields([error], OTHER_NAMES);
  return asFlags(OTHER_NAMES)(error);
}

function sizeOf(bytes: number): string {
  return bytes < 2 ** 20 ? `${Math.ceil(bytes / 1024)} KB` : `${(bytes / 2 ** 20).toFixed(1)} MB`;
}
