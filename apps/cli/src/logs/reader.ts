import { type Client, ProblemError } from '@echelon/client';
import {
  type ConversationSummary,
  type Judgment,
  judgmentsOf,
  ROOT,
  type RunEvent,
  type Turn,
} from '@echelon/domain';

export type LogEntry =
  | ({ type: 'turn'; conversation: Omit<ConversationSummary, 'turns'> } & Turn)
  | ({ type: 'gate'; log: string | null } & Judgment)
  | { type: 'baseline'; log: string };

export type LogPart = 'transcripts' | 'gates';

/** Reads one node's transcripts and gates. Each read gives only what is new since the last. */
export class LogReader {
  private readonly turnsRead = new Map<string, number>();
  private seqRead = 0;

  constructor(
    private readonly client: Client,
    private readonly runId: string,
    private readonly nodeId: string,
    private readonly only?: LogPart,
  ) {}

  /** `events` is the run's log so far. */
  async *read(events: RunEvent[]): AsyncGenerator<LogEntry> {
    if (this.only !== 'gates') yield* this.turns();
    if (this.only !== 'transcripts') yield* this.gates(events);
  }

  private async *turns(): AsyncGenerator<LogEntry> {
    const { client, runId, nodeId } = this;
    for (const { turns: total, ...conversation } of await client.conversations(runId, nodeId)) {
      const { name } = conversation;
      let after: number | null = this.turnsRead.get(name) ?? 0;
      while (after !== null && after < total) {
        const page = await client.transcript(runId, name, after);
        for (const turn of page.turns) {
          this.turnsRead.set(name, turn.position);
          yield { type: 'turn', conversation, ...turn };
        }
        after = page.next;
      }
    }
  }

  private async *gates(events: RunEvent[]): AsyncGenerator<LogEntry> {
    const { nodeId, seqRead } = this;
    this.seqRead = events.length;
    for (const event of nodeId === ROOT ? events.slice(seqRead) : []) {
      if (event.type !== 'baseline.tried') continue;
      yield { type: 'baseline', log: (await this.logOf(event.baseline.stepId)) ?? '' };
    }
    for (const judgment of judgmentsOf(events, nodeId)) {
      if (judgment.seq <= seqRead) continue;
      yield { type: 'gate', ...judgment, log: await this.logOf(judgment.logId) };
    }
  }

  /** A step that ran no command has none. */
  private async logOf(stepId: string | null): Promise<string | null> {
    if (stepId === null) return null;
    return this.client.stepLog(this.runId, stepId).catch((error: unknown) => {
      if (error instanceof ProblemError && error.problem.status === 404) return null;
      throw error;
    });
  }
}
