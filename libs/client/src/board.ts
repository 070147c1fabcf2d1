import type { Beat, BoardView, Priority, PriorityList, RunView } from '@echelon/domain';
import { pathOf, type Transport } from './transport';

/** The priorities, who has the slots, and the beats that map one against the other. */
export class BoardClient {
  constructor(private readonly api: Transport) {}

  /** Highest first. */
  async priorities(): Promise<Priority[]> {
    return (await this.api.json<PriorityList>('/priorities')).priorities;
  }

  async setPriorities(priorities: Priority[]): Promise<Priority[]> {
    const request = { method: 'PUT' as const, body: { priorities } };
    return (await this.api.json<PriorityList>('/priorities', request)).priorities;
  }

  prioritise(runId: string, priority: string | null): Promise<RunView> {
    return this.api.json(pathOf(runId, 'priority'), { method: 'POST', body: { priority } });
  }

  get(): Promise<BoardView> {
    return this.api.json('/board');
  }

  /** Newest first. */
  async beats(limit = 20): Promise<Beat[]> {
    return (await this.api.json<{ beats: Beat[] }>(`/beats?limit=${limit}`)).beats;
  }

  /** Takes one now. */
  beat(): Promise<Beat> {
    return this.api.json('/beats', { method: 'POST' });
  }

  liftHolds(runId: string): Promise<RunView> {
    return this.api.json(pathOf(runId, 'lift-holds'), { method: 'POST' });
  }
}
