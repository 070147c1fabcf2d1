// What a decision is worth telling the operator's endpoints.
import type { Decided } from '../decide/decide';
import type { Nanos } from '../money';
import { publicId } from '../plan/seams';
import type { Attention } from '../run/attention';
import type { RunEvent } from '../run/events';
import { ROOT, type Run } from '../run/state';
import { clip } from '../text';
import { type RunSummary, summariseRun } from '../view/run-view';

const MAX_NEEDS = 10;
const MAX_TEXT_CHARS = 500;

/** An attention item, or one of two troubles that have none, and so no id. */
export interface Need {
  id: string | null;
  kind: Attention['kind'] | 'provider' | 'pull-request';
  nodeId: string;
  message: string;
}

export type RunNews = Pick<
  RunSummary,
  'id' | 'title' | 'status' | 'reason' | 'repo' | 'branch' | 'commit' | 'spentUsd' | 'budgetUsd'
> & { seq: number; url: string | null };

/** The body of a webhook, in the shape that Standard Webhooks recommends. */
export type WebhookMessage = { timestamp: string } & (
  | { type: 'run.needs_person'; data: { run: RunNews; needs: Need[]; moreNeeds: number } }
  | { type: 'run.succeeded' | 'run.failed' | 'run.cancelled'; data: { run: RunNews } }
  | { type: 'webhook.test'; data: { url: string | null } }
);

/** At most one for a decision, however many items it raises. `origin` is where people reach runs. */
export function webhookFor(
  { run, events }: Pick<Decided, 'run' | 'events'>,
  spentNanos: Nanos,
  origin: string | null,
): WebhookMessage | null {
  const timestamp = new Date(run.at).toISOString();
  const news = (): RunNews => newsOf(run, spentNanos, origin);
  if (run.end) {
    const type = `run.${run.end.status}` as const;
    const isNews = events.some((event) => event.type === type);
    if (isNews) return { type, timestamp, data: { run: news() } };
  }

  const all = events.flatMap((event) => needIn(event, run) ?? []);
  if (all.length === 0) return null;
  const needs = all
    .slice(0, MAX_NEEDS)
    .map((need) => ({ ...need, message: clip(need.message, MAX_TEXT_CHARS) }));
  const data = { run: news(), needs, moreNeeds: all.length - needs.length };
  return { type: 'run.needs_person', timestamp, data };
}

/** The same at every attempt and endpoint. It has no full stop, which separates the signed parts. */
export function webhookIdOf({ id, seq }: Pick<Run, 'id' | 'seq'>): string {
  return `msg_${id}_${seq}`;
}

function needIn(event: RunEvent, run: Run): Need | null {
  if (event.type === 'run.paused' && event.cause === 'provider') {
    return { id: null, kind: 'provider', nodeId: ROOT, message: event.message };
  }
  if (event.type === 'pull-request.failed') {
    return { id: null, kind: 'pull-request', nodeId: ROOT, message: event.reason };
  }
  if (event.type !== 'attention.raised' || run.end) return null;
  const item = run.attention.get(event.attention.id);
  // Each question after the first is raised by an answer, so a person is there already.
  if (!item || (item.kind === 'question' && item.number > 1)) return null;
  return { id: item.id, kind: item.kind, nodeId: publicId(item.nodeId), message: item.message };
}

function newsOf(run: Run, spentNanos: Nanos, origin: string | null): RunNews {
  const summary = summariseRun(run, spentNanos);
  const { id, title, status, reason, repo, branch, commit, spentUsd, budgetUsd } = summary;
  return {
    ...{ id, title: clip(title, MAX_TEXT_CHARS), status },
    reason: reason && clip(reason, MAX_TEXT_CHARS),
    ...{ repo, branch, commit, spentUsd, budgetUsd, seq: run.seq },
    url: origin && `${origin}/runs/${id}`,
  };
}
