import type { Call, Grade } from '@echelon/domain';
import { EXIT, type ExitCode } from '../exit';
import { followAndReport } from '../following';
import { ifNoCall, readRun } from '../lookup';
import { interruption, unlessAborted } from '../signals';
import { connect } from '../stack/connect';
import { callText, scoresText } from '../view/calls';
import { print, printJson } from '../view/output';
import { pageFor, paragraphs } from '../view/page';
import { openRun, type RunFlags } from './open-run';

export async function selfAudit(
  id: string | undefined,
  { kind, dataDir, json }: RunFlags & { kind?: Call['kind'] },
): Promise<ExitCode> {
  const signal = interruption();
  const connection = await connect(dataDir, signal);
  const { selfAudit: api } = connection.client;
  const run = id === undefined ? null : await readRun(connection, id, signal);
  const scores = await unlessAborted(signal, api.scores());
  const calls = run
    ? run.calls
        .filter((call) => call.kind === (kind ?? call.kind))
        .map((call) => ({ ...call, runId: run.id }))
    : (await unlessAborted(signal, api.calls(kind))).calls;

  const page = pageFor(process.stdout);
  if (json) printJson({ ...scores, calls });
  else print(paragraphs(scoresText(scores), ...calls.map((call) => callText(call, page))));
  return EXIT.ok;
}

export async function overturn(
  id: string,
  callId: string,
  answer: string,
  flags: RunFlags,
): Promise<ExitCode> {
  const { connection, signal, run } = await openRun(id, flags, { needsKey: true });
  const reopened = await unlessAborted(
    signal,
    connection.client.selfAudit.overturn(run.id, callId, answer),
  ).catch(ifNoCall(run, callId, connection.hint));
  return followAndReport(connection, reopened, signal, flags.json);
}

export async function grade(
  id: string,
  callId: string,
  given: Grade,
  flags: RunFlags & { note?: string },
): Promise<ExitCode> {
  const { connection, signal, run } = await openRun(id, flags);
  const { selfAudit: api } = connection.client;
  const graded = await unlessAborted(
    signal,
    api.grade(run.id, callId, { grade: given, note: flags.note }),
  ).catch(ifNoCall(run, callId, connection.hint));
  if (flags.json) printJson(graded);
  else print(scoresText(await unlessAborted(signal, api.scores())));
  return EXIT.ok;
}
