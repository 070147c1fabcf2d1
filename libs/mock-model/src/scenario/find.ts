// Picks the script for a request. A request names its own node's version but not its ancestors', so
// a child that its lead's revisions script in several ways is told apart by what the request quotes.
import { ROOT } from '@echelon/domain';
import { reject } from '../api/errors';
import { canonicalJson } from '../hash';
import type { ScenarioNode } from './schema';
import { briefOf, childrenOf, keyOf, type Node, revisionsOf, summaryOf } from './tree';

/** One way in which a lead plans a child. */
interface Candidate {
  node: Node;
  /** Every revision of the lead that plans it this way. */
  leads: Node[];
  /** The child's version when it is first planned this way. Its own revisions count from there. */
  firstVersion: number;
}

export function findNode(
  root: ScenarioNode,
  id: string,
  version: number,
  quotes: (text: string) => boolean,
): Node {
  const [first, ...keys] = id.split('/');
  const roots: Candidate[] =
    first === ROOT ? [{ node: { id: ROOT, script: root }, leads: [], firstVersion: 1 }] : [];
  const { node, firstVersion } =
    choose(keys.reduce(childCandidates, roots), version, quotes) ??
    reject(`The scenario has no node "${id}". Add it, or correct x-echelon-node.`);

  const revisions = revisionsOf(node);
  return revisions[Math.min(version - firstVersion, revisions.length - 1)] ?? node;
}

function childCandidates(parents: Candidate[], key: string): Candidate[] {
  const byScript = new Map<string, Candidate>();
  for (const lead of parents.flatMap(({ node }) => revisionsOf(node))) {
    const node = childrenOf(lead).find((child) => keyOf(child) === key);
    if (!node) continue;
    const script = canonicalJson(node.script);
    const candidate = byScript.get(script) ?? { node, leads: [], firstVersion: byScript.size + 1 };
    candidate.leads.push(lead);
    byScript.set(script, candidate);
  }
  return [...byScript.values()];
}

function choose(
  candidates: Candidate[],
  version: number,
  quotes: (text: string) => boolean,
): Candidate | undefined {
  if (candidates.length < 2) return candidates[0];

  const byBrief = candidates.filter(({ node }) => quotes(briefOf(node)));
  // Where a person has replaced the brief, the lead's summary still shows which plan is in force.
  const pool = byBrief.length > 0 ? byBrief : candidates;
  const byLead = pool.filter(({ leads }) => leads.map(summaryOf).some(quotes));
  const left = byLead.length > 0 ? byLead : pool;

  // A lead's new brief would have been quoted, so without one the node's own revision is meant.
  const hasOwnScript = ({ node, firstVersion }: Candidate): boolean =>
    version > firstVersion && revisionsOf(node).length > version - firstVersion;
  const edited = byBrief.length === 0 ? left.findLast(hasOwnScript) : undefined;
  return edited ?? left.findLast(({ firstVersion }) => firstVersion <= version) ?? left[0];
}
