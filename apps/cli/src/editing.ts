import { ProblemError } from '@echelon/client';
import type { Edit, NodeVersion, RunView } from '@echelon/domain';
import { SetupError } from '@echelon/settings';
import { Draft } from './draft';
import type { Connection } from './stack/connect';

/** One field of one version of a node. */
export interface Target {
  run: RunView;
  node: NodeVersion;
  field: Edit['field'];
  risk?: number;
}

/** Sends `text`, or else what the person writes in their editor. Null if they change nothing there. */
export async function editText(
  { client, hint, dataDir }: Connection,
  target: Target,
  text: string | null,
  signal: AbortSignal,
): Promise<RunView | null> {
  const { run, node, field, risk } = target;
  const draft = new Draft(dataDir, presentText(target));
  const which = ['--field', field, ...(risk === undefined ? [] : ['--risk', String(risk)])];

  const send = async (): Promise<RunView | null> => {
    if (text !== null) await draft.save(text);
    const value = text ?? (await draft.edit());
    if (value === null) return null;
    signal.throwIfAborted();
    const edit = { nodeId: node.id, version: node.version, value };
    return client
      .edit(run.id, field === 'finding' ? { ...edit, field, risk } : { ...edit, field })
      .catch((error: unknown) => {
        const errors = error instanceof ProblemError ? error.problem.errors : [];
        if (!errors?.some((one) => one.field === 'version')) throw error;
        throw new SetupError(
          `${node.id} has changed since version ${node.version}, so nothing was sent. ` +
            `To read it as it is now:\n  ${hint('show', run.id, node.id)}`,
        );
      });
  };
  return draft.keptThrough(send, (path) => hint('edit', run.id, node.id, ...which, '--file', path));
}

/** Throws if there is no such field, before the person has written anything for it. */
function presentText({ run, node, field, risk }: Target): string {
  if (field === 'preview') return node.preview?.text ?? '';
  if (field === 'brief') {
    const proposal = run.attention.find((item) => item.kind === 'goal');
    return proposal?.goal.brief ?? node.brief;
  }
  if (node.kind === 'leaf') {
    throw new SetupError(`${node.id} is a leaf, so it has no ${field}. Edit its brief.`);
  }
  if (field === 'plan') return node.plan?.summary ?? '';

  const probed = [...(node.plan?.risks ?? []).entries()].filter(([, { probe }]) => probe !== null);
  const [chosen, another] = probed.filter(([index]) => index === (risk ?? index));
  if (chosen && !another) return chosen[1].finding?.report ?? '';
  if (probed.length === 0) throw new SetupError(`${node.id} probes no risk, so it has no finding.`);
  const risks = probed.map(([index, { description }]) => `\n  --risk ${index}  ${description}`);
  throw new SetupError(`Say which of its probed risks the finding is for:${risks.join('')}`);
}
