import type { Attention, Diff, NodeVersion, RunView } from '@echelon/domain';
import { editText } from '../editing';
import { commands } from '../view/hint';
import { workReport } from '../view/node';
import { tell } from '../view/output';
import { paragraphs, section } from '../view/page';
import { diffstat, PATCH_IS_CUT, patchText } from '../view/patch';
import { planText } from '../view/plan';
import { oneLine } from '../view/text';
import { type Asking, LATER, type Result } from './asking';

export async function askPlan(asking: Asking, { message }: Attention): Promise<Result> {
  const { connection, view, prompts, page, send } = asking;
  const nodes = await connection.client.nodes(view.id);
  tell(`\n${planText(view, nodes, page)}\n`);

  for (;;) {
    const choice = await prompts.choose(message, [
      { value: 'approve', name: 'Approve', description: 'The work starts.' },
      { value: 'edit', name: 'Edit a brief in your editor' },
      { value: 'reject', name: 'Send it back with a note', description: 'It is planned again.' },
      LATER,
    ]);
    if (choice === 'later') return choice;
    if (choice === 'approve') return send({ approved: true });
    if (choice === 'reject') return sendBack(asking);
    const edited = await editBrief(asking, nodes);
    if (edited) return edited;
  }
}

export async function askApproval(asking: Asking, { nodeId, message }: Attention): Promise<Result> {
  const { connection, view, run, prompts, page, send } = asking;
  const [versions, diff] = await Promise.all([
    connection.client.versions(view.id, nodeId),
    // Asking again at once would get the same refusal, so the person decides without the diff.
    connection.client.diff(view.id, nodeId).catch(() => null),
  ]);
  const node = versions.at(-1);
  const text = paragraphs(
    page.paint('bold', `${oneLine(nodeId)} has passed its other gates.`),
    node ? workReport(node, page) : '',
    section(page, 'Review', node?.passed.review?.note),
    diff ? diffstat(diff.stat, page.paint) : 'Its diff cannot be read just now.',
    run.nodes.get(nodeId)?.showcase
      ? commands('To see its preview, in another terminal:', [
          connection.hint('preview', view.id, nodeId),
        ])
      : '',
  );
  tell(`\n${text}\n`);

  for (;;) {
    const choice = await prompts.choose<'approve' | 'reject' | 'later' | Diff>(message, [
      { value: 'approve', name: 'Approve' },
      ...(diff ? [{ value: diff, name: 'View the diff' }] : []),
      { value: 'reject', name: 'Send it back with a note', description: 'It costs an attempt.' },
      LATER,
    ]);
    if (choice === 'later') return choice;
    if (choice === 'approve') return send({ approved: true });
    if (choice === 'reject') return sendBack(asking);
    tell(`\n${paragraphs(patchText(choice, page.paint), choice.truncated ? PATCH_IS_CUT : '')}\n`);
  }
}

async function sendBack({ prompts, send }: Asking): Promise<RunView> {
  const note = await prompts.write('What should change?', { required: true });
  return send({ approved: false, note });
}

async function editBrief(asking: Asking, nodes: NodeVersion[]): Promise<RunView | null> {
  const { connection, view, prompts, signal } = asking;
  const node = await prompts.choose<NodeVersion | null>('Whose brief?', [
    ...nodes.map((value) => ({ value, name: `${value.id}: ${value.title}` })),
    { value: null, name: 'None: go back' },
  ]);
  if (!node) return null;
  const edited = await editText(connection, { run: view, node, field: 'brief' }, null, signal);
  if (!edited) tell('The brief is unchanged.');
  return edited;
}
