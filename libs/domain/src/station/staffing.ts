// Sub-agent or station. The lead only answers questions; this rule chooses.
import { costOf, type Price } from '../config/prices';
import { formatUsd, toUsd } from '../money';
import type { NodeSpec } from '../run/node';
import { waitsFor } from '../run/tree';
import type { Staffing, Stream } from './stream';

type Ticket = Pick<NodeSpec, 'id' | 'kind' | 'tier' | 'owns' | 'dependsOn' | 'after' | 'estimate'>;

const CACHE_MINUTES = 5;
/** Of a leaf's time, about this much goes on its gates, while its executor's cache cools. */
const GATES_SHARE = 1 / 3;

/** `children` are in dependency order, without seams. Null unless they are a chain of leaves. */
export function staffingFor(
  children: Ticket[],
  stream: Stream | undefined,
  prices: Record<string, Price>,
): Staffing | null {
  if (!isChain(children)) return null;
  const price = prices[children[0]?.tier ?? ''];
  const isOneTier = new Set(children.map(({ tier }) => tier)).size === 1;
  const forecast = stream && price && isOneTier ? forecastFor(children, stream, price) : null;
  const choose = (by: Staffing['by'], reason: string): Staffing => {
    const hasOwnBranch = by === 'station' && stream?.needs === 'own-branch';
    return { by, reason, hasOwnBranch, forecast };
  };

  if (children.every(({ owns }) => owns.length === 0))
    return choose('sub-agents', 'The work is read-only.');
  if (stream?.expectsQuestions)
    return choose('sub-agents', 'The work will need several rounds of questions.');
  if (stream?.needs === 'one-owner') return choose('station', 'It needs one long-lived owner.');
  if (stream?.needs === 'own-branch') return choose('station', 'It needs a branch of its own.');
  if (!stream?.isLasting && !stream?.changesManyFiles)
    return choose('sub-agents', 'Its lead gave no ground for a station.');
  if (!forecast) return choose('sub-agents', 'Its leaves differ in tier, so they share no cache.');

  const { stationUsd, subAgentsUsd } = forecast;
  const difference = formatUsd(Math.abs(stationUsd - subAgentsUsd));
  return stationUsd < subAgentsUsd
    ? choose('station', `Keeping the conversation is forecast to save ${difference}.`)
    : choose('sub-agents', `Fresh starts are forecast to save ${difference}.`);
}

function isChain(children: Ticket[]): boolean {
  return (
    children.length > 1 &&
    children.every(
      (child, at) =>
        child.kind === 'leaf' && (at === 0 || waitsFor(child).includes(children[at - 1]?.id ?? '')),
    )
  );
}

/**
 * A fresh agent reads the shared code again. A station instead carries every earlier ticket through
 * each of its turns, and pays for all of it anew if the cache has expired between two tickets.
 */
function forecastFor(
  tickets: Ticket[],
  { sharedTokens, ownTokens, turns }: Stream,
  price: Price,
): NonNullable<Staffing['forecast']> {
  const cost = (cacheWriteTokens: number, cacheReadTokens: number): number =>
    costOf(price, { inputTokens: 0, outputTokens: 0, cacheWriteTokens, cacheReadTokens });
  const handovers = tickets.slice(0, -1).map(({ estimate }, at) => {
    const carried = ownTokens * (at + 1);
    const isCold = (estimate?.minutes ?? 0) * GATES_SHARE > CACHE_MINUTES;
    const opening = isCold ? cost(sharedTokens + carried, 0) : cost(0, sharedTokens + carried);
    return opening + (turns - 1) * cost(0, carried);
  });
  return {
    stationUsd: toUsd(Math.round(handovers.reduce((sum, nanos) => sum + nanos, 0))),
    subAgentsUsd: toUsd(handovers.length * cost(sharedTokens, 0)),
  };
}
