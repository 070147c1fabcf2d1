// What each role submits. The types are the product's own, so the two cannot drift apart.
import type { Assessment, Finding, Report, Review } from '@echelon/domain';
import { reject } from '../api/errors';
import type { ScenarioAsk, ScenarioAttempt, ScenarioRisk } from './schema';
import { type Node, risksOf, titleOf } from './tree';

export function previewOf(node: Node): { preview: string } {
  return { preview: node.script.preview ?? `Once this is done: ${titleOf(node)}.` };
}

export function riskOf(node: Node, index: number | null): ScenarioRisk {
  if (index === null) reject('A probe needs x-echelon-risk, the index of its risk.');
  return risksOf(node)[index] ?? reject(`The scenario has no risk ${index} for "${node.id}".`);
}

export function findingOf(risk: ScenarioRisk, sources: string[]): Finding {
  const { description, impact = 'confirms', report } = risk;
  return { impact, report: report ?? `Looked into: ${description} Impact: ${impact}.`, sources };
}

export function reportOf(node: Node, { blocked, summary }: ScenarioAttempt): Report {
  return {
    status: blocked === undefined ? 'done' : 'blocked',
    summary: blocked ?? summary ?? `Made the changes scripted for ${node.id}.`,
    notes: '',
  };
}

/** Unless the scenario says otherwise, one that lets code answer. */
export function assessmentOf({
  options = ['yes', 'no'],
  assessment,
}: ScenarioAsk): Record<string, unknown> {
  const [answer = '', ...alternatives] = options;
  const sure: Assessment = {
    ...{ answer, alternatives, reason: 'The first criterion calls for it.', allowsPaths: true },
    ...{ criterion: 1, priority: null, hardGate: null },
    ...{ isReversible: true, concernsOnlyAsker: true, confidence: 0.85 },
  };
  return { ...sure, ...assessment };
}

/** `request` is the text that the reviewer was sent. */
export function reviewOf(attempt: ScenarioAttempt, request: string): Review {
  const { review = 'approve', feedback, waive: reason, rebrief, beyondTier = false } = attempt;
  const stock =
    review === 'approve'
      ? 'The change does what its brief asks.'
      : 'The change falls short of its brief. Read the brief again and correct it.';
  const blocking = /<blocking_findings>([^]*?)<\/blocking_findings>/.exec(request)?.[1] ?? '';
  const ids = [...blocking.matchAll(/^- (\S+) /gm)].map(([, id = '']) => id);
  return {
    verdict: review,
    feedback: feedback ?? stock,
    waivers: reason === undefined ? [] : ids.map((id) => ({ id, reason })),
    ...(rebrief !== undefined && { brief: rebrief }),
    beyondTier,
  };
}

export function opinionOf(
  { objections = {} }: ScenarioAttempt,
  concern: string,
): Pick<Review, 'verdict' | 'feedback'> {
  const feedback = objections[concern];
  return feedback
    ? { verdict: 'substantive', feedback }
    : { verdict: 'approve', feedback: 'Nothing found.' };
}
