import { checkPlan } from '../plan/check-plan';
import { planBounds } from '../plan/children';
import { type Edit, invalid, type Refusal, wrongState } from '../run/input';
import type { Ending, Node } from '../run/node';
import { ROOT, type Run } from '../run/state';
import { clip } from '../text';
import { invalidate } from './cascade';
import type { Decision } from './decision';
import { doubtDependents, withdraw } from './doubts';
import { acceptGoal } from './goal';
import { adopt } from './plans';

/** A person's edit makes the next version at once. No model is asked, and no limit applies. */
export function takeEdit(decision: Decision, edit: Edit): Refusal | undefined {
  const { run } = decision;
  const { nodeId, field, value } = edit;
  const node = run.nodes.get(nodeId);
  if (!node) return invalid('nodeId', `The run has no node "${nodeId}". Its \`nodes\` lists them.`);
  const refusal = refusalOf(run, node, edit);
  if (refusal) return refusal;

  reopenRun(decision);
  const text = typeof value === 'object' ? (value?.summary ?? null) : value;
  const isAmended = field === 'preview' && node.kind === 'leaf' && node.showcase !== null;
  const summary = field === 'plan' && text !== null ? text : undefined;
  const work = text === null ? 'rejected' : isAmended ? 'amended' : undefined;
  const ending: Ending = { ...byPerson(reasonFor(edit, text), text), work, summary };
  invalidate(decision, nodeId, ending);
  const risk = edit.field === 'finding' ? (edit.risk ?? probedRisks(node)[0]) : undefined;
  decision.emit({ type: 'node.edited', nodeId, field, text, risk });

  if (!run.goal) acceptGoal(decision, text);
  else if (node.kind === 'leaf') doubtDependents(decision, decision.node(nodeId), ending);
  else if (typeof value === 'object' && value) {
    withdraw(decision, nodeId, () => true);
    adopt(decision, nodeId, value);
  }
  return undefined;
}

export function reopenRun(decision: Decision): void {
  if (!decision.run.end) return;
  decision.abortSteps();
  decision.closeAttention();
  decision.emit({ type: 'run.reopened' });
}

/** `words` are what they want of the node instead, if they said. */
export function byPerson(reason: string, words?: string | null): Ending {
  return { by: 'person', reason, forPerson: true, hasWords: Boolean(words) };
}

// Other nodes' agents read this too, so it names the node, and keeps a finding for its planner.
function reasonFor({ nodeId, field }: Edit, text: string | null): string {
  if (text === null)
    return `The engineer rejected the result of ${nodeId}, and wants it done again.`;
  const what = nodeId === ROOT && field === 'brief' ? 'the goal' : `the ${field} of ${nodeId}`;
  const isQuoted = field === 'plan' || field === 'preview';
  return `The engineer edited ${what}${isQuoted ? `: ${clip(text, 8000)}` : '.'}`;
}

function refusalOf(run: Run, node: Node, edit: Edit): Refusal | undefined {
  if (edit.version !== node.version) {
    const message = `${node.id} is at version ${node.version}. Read it again, then edit that version.`;
    return { refused: 'wrong-state', field: 'version', message };
  }
  if (!run.goal && edit.field !== 'brief') {
    return wrongState('The goal is not settled yet. Edit the brief, or wait for the plan.');
  }

  if (edit.field === 'plan') {
    if (node.kind === 'leaf') return invalid('field', 'A leaf has no plan. Edit its brief.');
    const problems =
      typeof edit.value === 'string' ? [] : checkPlan(edit.value, planBounds(run, node));
    if (problems.length > 0) return invalid('value', problems.join(' '));
  }
  if (edit.field === 'finding') {
    const risks = probedRisks(node);
    if (risks.length === 0) {
      return invalid('field', `${node.id} probes no risk, so it has no finding. Edit its brief.`);
    }
    if (edit.risk === undefined ? risks.length > 1 : !risks.includes(edit.risk)) {
      return invalid('risk', `Give the index of one of its probed risks: ${risks.join(', ')}.`);
    }
  }
  return undefined;
}

function probedRisks({ plan }: Node): number[] {
  return (plan?.risks ?? []).flatMap(({ probe }, index) => (probe === null ? [] : [index]));
}
