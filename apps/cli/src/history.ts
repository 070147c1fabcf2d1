import type { Client } from '@echelon/client';
import type { RunEvent, RunView } from '@echelon/domain';

/** A run's log, at least as far as this view of it. */
export async function eventsOf(client: Client, { id, seq }: RunView): Promise<RunEvent[]> {
  const events: RunEvent[] = [];
  while (events.length < seq) {
    const page = await client.events(id, events.length);
    if (page.length === 0) break;
    events.push(...page);
  }
  return events;
}
