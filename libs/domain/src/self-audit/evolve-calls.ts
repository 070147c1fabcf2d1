import type { RunEvent } from '../run/events';
import type { Call } from './call';

type Calls = ReadonlyMap<string, Call>;

export function callsAfter(calls: Calls, event: RunEvent): Calls {
  const update = (id: string, fields: Partial<Call>): Calls => {
    const call = calls.get(id);
    return call ? new Map(calls).set(id, { ...call, ...fields }) : calls;
  };
  switch (event.type) {
    case 'call.recorded':
      return new Map(calls).set(event.call.id, event.call);
    case 'call.followed':
      return update(event.callId, { isFollowed: true });
    case 'call.graded': {
      const grading = { grade: event.grade, reason: event.reason };
      return update(event.callId, { [event.by === 'person' ? 'byPerson' : 'hindsight']: grading });
    }
    default:
      return calls;
  }
}

/** The calls that these events made or changed, as they stand after them. */
export function callsChangedBy(calls: Calls, events: readonly RunEvent[]): Call[] {
  const ids = events.flatMap((event) =>
    'call' in event ? [event.call.id] : 'callId' in event ? [event.callId] : [],
  );
  return [...new Set(ids)].flatMap((id) => calls.get(id) ?? []);
}
