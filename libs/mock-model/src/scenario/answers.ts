// What each role submits. The types are the product's own, so the two cannot drift apart.
import type { Finding, Report, Review } from '@echelon/domain';
import { reject } from '../api/errors';
import type { ScenarioAttempt, ScenarioRisk } from './schema';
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

export function reviewOf({ review = 'approve', feedback }: ScenarioAttempt): Review {
  const stock =
    review === 'approve'
      ? 'The change does what its brief asks.'
      : 'The change falls short of its brief. Read the brief again and correct it.';
  // Reviewers cannot write yet, so a trivial fault goes back to its author too.
  return { verdict: review === 'trivial' ? 'substantive' : review, feedback: feedback ?? stock };
}
