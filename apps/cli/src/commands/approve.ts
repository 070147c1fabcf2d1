import type { Attention, RunView } from '@echelon/domain';
import { SetupError } from '@echelon/settings';
import type { ExitCode } from '../exit';
import { followAndReport } from '../following';
import { nodeIdOf } from '../lookup';
import { itemFor, replyOf } from '../reply';
import { unlessAborted } from '../signals';
import type { Hint } from '../view/hint';
import { openRun, type RunFlags } from './open-run';

type Verdict = (
  id: string,
  name: string | undefined,
  flags: RunFlags & { note?: string },
) => Promise<ExitCode>;

const APPROVABLE: Attention['kind'][] = ['goal', 'plan', 'approval'];

export const approve = verdict(true);
export const reject = verdict(false);

function verdict(approved: boolean): Verdict {
  return async (id, name, flags) => {
    const { connection, signal, run } = await openRun(id, flags, { needsKey: true });
    const item = awaited(run, name, connection.hint);
    const sending = connection.client.answer(run.id, item.id, { approved, note: flags.note });
    return followAndReport(connection, await unlessAborted(signal, sending), signal, flags.json);
  };
}

/** `name` is an item or its node. It may be left out while only one thing waits for approval. */
function awaited(run: RunView, name: string | undefined, hint: Hint): Attention {
  const reply = replyOf(name === undefined ? [] : [name], {});
  const nodeId = name === undefined || reply.itemId !== null ? null : nodeIdOf(run, name);
  const open = run.attention.filter(
    (item) => APPROVABLE.includes(item.kind) && (nodeId ?? item.nodeId) === item.nodeId,
  );
  if (open.length > 0) return itemFor(reply, open);
  throw new SetupError(
    `Nothing waits for approval${nodeId === null ? '' : ` at ${nodeId}`}. ` +
      `To see how the run stands:\n  ${hint('status', run.id)}`,
  );
}
