import {
  type Answer,
  type BudgetChange,
  type ConversationSummary,
  type Diff,
  type EditRequest,
  type Launch,
  type NodeVersion,
  type PreviewLink,
  type RunEvent,
  type RunRequest,
  type RunSummary,
  type RunView,
  type SignInCode,
  type TierSpend,
  type TranscriptPage,
} from '@echelon/domain';
import { AccessClient } from './access';
import { BasesClient } from './bases';
import { BoardClient } from './board';
import { UnreachableError } from './errors';
import { FleetClient } from './fleet';
import type { FollowOptions, RunUpdate } from './follow';
import { PartialClient } from './partial';
import { OperationsClient } from './operations';
import { PullRequestClient } from './pull-request';
import { SelfAuditClient } from './self-audit';
import { LONG_TIMEOUT_MS, pathOf, Transport } from './transport';
import { WebhooksClient } from './webhooks';

const SUBMIT_RETRIES_MS = [500, 2000];

export interface RunPage {
  runs: RunSummary[];
  /** The cursor of the next page, if there is one. */
  next: string | null;
}

/** The gateway's API. Each method throws ProblemError or UnreachableError. It runs in a browser too. */
export class Client {
  readonly url: string;
  readonly board: BoardClient;
  readonly fleet: FleetClient;
  readonly access: AccessClient;
  readonly partial: PartialClient;
  readonly operations: OperationsClient;
  readonly bases: BasesClient;
  readonly pullRequest: PullRequestClient;
  readonly selfAudit: SelfAuditClient;
  readonly webhooks: WebhooksClient;
  private readonly api: Transport;

  constructor(url: string, token: string) {
    this.api = new Transport(url, token);
    this.url = this.api.url;
    this.board = new BoardClient(this.api);
    this.fleet = new FleetClient(this.api);
    this.access = new AccessClient(this.api);
    this.partial = new PartialClient(this.api);
    this.operations = new OperationsClient(this.api);
    this.bases = new BasesClient(this.api);
    this.pullRequest = new PullRequestClient(this.api);
    this.selfAudit = new SelfAuditClient(this.api);
    this.webhooks = new WebhooksClient(this.api);
  }

  /** Sends again if the answer is lost, which the key makes safe. */
  async submit(body: RunRequest): Promise<RunView> {
    const headers = { 'idempotency-key': crypto.randomUUID() };
    const attempt = (): Promise<RunView> =>
      this.api.json('/runs', { method: 'POST', body, headers, timeoutMs: LONG_TIMEOUT_MS });

    for (const waitMs of SUBMIT_RETRIES_MS) {
      try {
        return await attempt();
      } catch (error) {
        if (!(error instanceof UnreachableError)) throw error;
        await new Promise((resolve) => setTimeout(resolve, waitMs));
      }
    }
    return attempt();
  }

  /** Newest first. With `statuses`, only the runs that have one of them. */
  list(cursor: string | null = null, statuses: RunSummary['status'][] = []): Promise<RunPage> {
    const query = new URLSearchParams({
      ...(cursor !== null && { cursor }),
      ...(statuses.length > 0 && { status: statuses.join(',') }),
    });
    return this.api.json(`/runs?${query.toString()}`);
  }

  async *allRuns(statuses: RunSummary['status'][] = []): AsyncGenerator<RunSummary> {
    let cursor: string | null = null;
    do {
      const page: RunPage = await this.list(cursor, statuses);
      yield* page.runs;
      cursor = page.next;
    } while (cursor !== null);
  }

  get(runId: string): Promise<RunView> {
    return this.api.json(pathOf(runId));
  }

  /** One page. */
  async events(runId: string, after = 0): Promise<RunEvent[]> {
    const path = `${pathOf(runId, 'events')}?after=${after}`;
    return (await this.api.json<{ events: RunEvent[] }>(path)).events;
  }

  async allEvents(runId: string, after = 0): Promise<RunEvent[]> {
    const events: RunEvent[] = [];
    for (;;) {
      const page = await this.events(runId, after + events.length);
      if (page.length === 0) return events;
      events.push(...page);
    }
  }

  command(runId: string, name: 'pause' | 'resume' | 'cancel' | 'skip-previews'): Promise<RunView> {
    return this.api.json(pathOf(runId, name), { method: 'POST' });
  }

  setBudget(runId: string, body: BudgetChange): Promise<RunView> {
    return this.api.json(pathOf(runId, 'budget'), { method: 'POST', body });
  }

  answer(runId: string, attentionId: string, body: Answer): Promise<RunView> {
    return this.api.json(pathOf(runId, 'attention', attentionId), { method: 'POST', body });
  }

  edit(runId: string, body: EditRequest): Promise<RunView> {
    return this.api.json(pathOf(runId, 'edits'), { method: 'POST', body });
  }

  /** The present version of every node, in full. */
  async nodes(runId: string): Promise<NodeVersion[]> {
    return (await this.api.json<{ nodes: NodeVersion[] }>(pathOf(runId, 'nodes'))).nodes;
  }

  /** Every version of one node, oldest first. */
  async versions(runId: string, nodeId: string): Promise<NodeVersion[]> {
    return (await this.api.json<{ versions: NodeVersion[] }>(pathOf(runId, 'nodes', nodeId)))
      .versions;
  }

  /** What a node has changed so far. The root's is the whole run's. */
  diff(runId: string, nodeId = 'root', version?: number): Promise<Diff> {
    const query = `node=${encodeURIComponent(nodeId)}${version ? `&version=${version}` : ''}`;
    return this.api.json(`${pathOf(runId, 'diff')}?${query}`);
  }

  /** A git bundle of the delivered branch, or of a station's own. */
  bundle(runId: string, nodeId = 'root'): Promise<Blob> {
    const path = `${pathOf(runId, 'bundle')}?node=${encodeURIComponent(nodeId)}`;
    return this.api.send(path, { timeoutMs: LONG_TIMEOUT_MS }, (ok) => ok.blob());
  }

  /** The run's slideshow, then each node's developer preview. The links expire. */
  async previews(runId: string): Promise<PreviewLink[]> {
    return (await this.api.json<{ previews: PreviewLink[] }>(pathOf(runId, 'previews'))).previews;
  }

  /** The commands that start a node's `app` or `api`. A model wrote them. */
  previewLaunch(runId: string, nodeId: string): Promise<Launch> {
    return this.api.json(
      `${pathOf(runId, 'previews', 'launch')}?node=${encodeURIComponent(nodeId)}`,
    );
  }

  /** A git bundle of the commit that a node's preview was built from. */
  previewBundle(runId: string, nodeId: string): Promise<Blob> {
    const path = `${pathOf(runId, 'previews', 'bundle')}?node=${encodeURIComponent(nodeId)}`;
    return this.api.send(path, { timeoutMs: LONG_TIMEOUT_MS }, (ok) => ok.blob());
  }

  stepLog(runId: string, stepId: string): Promise<string> {
    return this.api.send(pathOf(runId, 'steps', stepId, 'log'), {}, (ok) => ok.text());
  }

  /** A node's conversations and those of its seams, in the order in which they began. */
  async conversations(runId: string, nodeId: string): Promise<ConversationSummary[]> {
    const path = `${pathOf(runId, 'conversations')}?node=${encodeURIComponent(nodeId)}`;
    return (await this.api.json<{ conversations: ConversationSummary[] }>(path)).conversations;
  }

  /** One page of the turns after position `after`. Read on from `next` until it is null. */
  transcript(runId: string, name: string, after = 0): Promise<TranscriptPage> {
    const query = `name=${encodeURIComponent(name)}&after=${after}`;
    return this.api.json(`${pathOf(runId, 'transcript')}?${query}`);
  }

  spend(runId: string): Promise<TierSpend> {
    return this.api.json(pathOf(runId, 'spend'));
  }

  /** A code that `signIn` swaps for a session, once. */
  signInCode(): Promise<SignInCode> {
    return this.api.json('/sign-in-codes', { method: 'POST' });
  }

  /** Reports the run as it is now and after each change, and resolves with the last report. */
  async follow(
    runId: string,
    onChange: (update: RunUpdate) => void,
    options: FollowOptions = {},
  ): Promise<RunUpdate> {
    // Socket.IO takes longer to load than most commands take to run.
    const [{ follow }, present] = await Promise.all([import('./follow'), this.get(runId)]);
    return follow(this.url, this.api.token, present, onChange, options);
  }
}
