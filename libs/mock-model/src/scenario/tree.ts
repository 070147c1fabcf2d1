// The scenario's tree, with the defaults that the format promises filled in.
import { posix } from 'node:path';
import { ROOT, unique } from '@echelon/domain';
import { canonicalJson, hashOf } from '../hash';
import type { ScenarioAttempt, ScenarioNode, ScenarioRisk } from './schema';

export interface Node {
  id: string;
  script: ScenarioNode;
}

type Writes = NonNullable<ScenarioAttempt['write']>;

export const keyOf = ({ id }: Node): string => posix.basename(id);

export const isChunk = ({ id, script }: Node): boolean =>
  id === ROOT || script.children !== undefined || script.fanOut !== undefined;

export const titleOf = (node: Node): string => node.script.title ?? `Build ${keyOf(node)}`;

export const briefOf = (node: Node): string =>
  node.script.brief ?? `Do the work scripted for ${markOf(node)}.`;

export const summaryOf = (node: Node): string =>
  node.script.summary ?? `Split ${markOf(node)} into parts that are built separately.`;

/** Goes into made-up text, which then changes exactly when the script does. */
const markOf = ({ id, script }: Node): string =>
  `${id} (script ${hashOf(canonicalJson(script)).slice(0, 8)})`;

/** The node's script for each version. A new version keeps the paths that its lead gave it. */
export function revisionsOf(node: Node): Node[] {
  const { revised, owns } = node.script;
  return revised ? [node, ...revisionsOf({ id: node.id, script: { owns, ...revised } })] : [node];
}

export function childrenOf(node: Node): Node[] {
  return childScripts(node).map((script) => ({ id: `${node.id}/${script.key}`, script }));
}

function childScripts(node: Node): ScenarioNode[] {
  const { children, fanOut } = node.script;
  if (children) return children;
  if (fanOut) {
    return Array.from({ length: fanOut }, (_, index) => {
      const key = `part-${index + 1}`;
      return { key, fanOut, owns: [posix.join(homeOf(node), key)] };
    });
  }
  return node.id === ROOT ? [onlyLeafOf(node.script)] : [];
}

function onlyLeafOf(root: ScenarioNode): ScenarioNode {
  const { attempts, owns, title, tier, latencyMs, streamMs, outputTokens, revised: next } = root;
  const revised = next && !next.children && !next.fanOut ? onlyLeafOf(next) : undefined;
  return { key: 'main', attempts, owns, title, tier, latencyMs, streamMs, outputTokens, revised };
}

/** Covers the node's own revisions too, because only its lead can give it other paths. */
export function ownsOf(node: Node): string[] {
  return node.script.owns ?? unique(revisionsOf(node).flatMap(pathsOf));
}

function pathsOf(node: Node): string[] {
  const { owns, fanOut, seams = {} } = node.script;
  if (owns) return owns;
  if (fanOut) return [homeOf(node)];
  if (!isChunk(node)) return Object.keys(lastWrites(node));
  return [...Object.keys(seams), ...childrenOf(node).flatMap(ownsOf)];
}

/** What the node's plan lists. A leaf has no plan, so its risks go in its lead's. */
export function risksOf(node: Node): (ScenarioRisk & { description: string })[] {
  const leaves = childrenOf(node).filter((child) => !isChunk(child));
  return [node, ...leaves].flatMap((owner) =>
    (owner.script.risks ?? []).map((risk, index) => ({
      ...risk,
      description: risk.description ?? `Does assumption ${index + 1} of ${markOf(owner)} hold?`,
    })),
  );
}

export function attemptOf(node: Node, number: number): ScenarioAttempt {
  const { attempts = [] } = node.script;
  return attempts[number - 1] ?? attempts.at(-1) ?? { write: defaultWrites(node) };
}

function defaultWrites(node: Node): Writes {
  if (isChunk(node) && !node.script.fanOut) {
    const writes = inDependencyOrder(childrenOf(node)).map(lastWrites);
    return Object.fromEntries(
      [node.script.seams ?? {}, ...writes].flatMap(Object.entries<string | null>),
    );
  }
  const home = homeOf(node);
  return { [posix.extname(home) ? home : posix.join(home, 'result.txt')]: `${node.id}\n` };
}

function lastWrites(node: Node): Writes {
  return node.script.children ? defaultWrites(node) : (attemptOf(node, Infinity).write ?? {});
}

/** Where a node puts the files that the mock makes up for it. */
function homeOf({ id, script }: Node): string {
  return script.owns?.[0] ?? (id === ROOT ? 'parts' : posix.relative(ROOT, id));
}

function inDependencyOrder(siblings: Node[]): Node[] {
  const byKey = new Map(siblings.map((node) => [keyOf(node), node]));
  const take = (key: string): Node[] => {
    const node = byKey.get(key);
    byKey.delete(key);
    return node ? [...(node.script.dependsOn ?? []).flatMap(take), node] : [];
  };
  return siblings.map(keyOf).flatMap(take);
}
