import type { Act, Beat, BoardFinding } from '@echelon/domain';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useClient } from '../shell/session';
import { Ago } from '../ui/ago';
import { Fold, Section, Some } from '../ui/parts';
import { Loaded } from '../ui/states';
import { RunLink } from './run-link';

const EARLIER = 20;

const FOUND: Record<BoardFinding['kind'], string> = {
  starved: 'starved',
  unranked: 'no priority',
  collision: 'collision',
};
/** A question is left out: it repeats its finding, and the line says that it was asked. */
const DONE: Partial<Record<Act['act'], string>> = {
  lend: 'lent slots',
  'take-back': 'took slots back',
  hold: 'held',
  release: 'released',
};

export function Beats({ latest }: { latest: Beat | null }): ReactNode {
  return (
    <Section title="Latest beat">
      <div role="status">
        {latest ? <BeatCard beat={latest} /> : <p className="muted">No beat yet.</p>}
      </div>
      {latest && latest.number > 1 && (
        <Fold summary="Earlier beats">
          <Earlier than={latest.number} />
        </Fold>
      )}
    </Section>
  );
}

function Earlier({ than }: { than: number }): ReactNode {
  const client = useClient();
  const query = useQuery({
    queryKey: ['beats', than],
    queryFn: () => client.board.beats(EARLIER + 1),
  });
  return (
    <Loaded query={query}>
      {(beats) => (
        <div className="stack tight">
          <Some items={beats.filter(({ number }) => number < than)} page={5}>
            {(beat) => <BeatCard key={beat.number} beat={beat} />}
          </Some>
        </div>
      )}
    </Loaded>
  );
}

function BeatCard({ beat }: { beat: Beat }): ReactNode {
  const { number, at, changed, line, findings, acts } = beat;
  const notes = [
    ...acts.flatMap(({ runId, act, reason }) =>
      DONE[act] ? { runId, label: DONE[act], tone: 'accent', text: reason } : [],
    ),
    ...findings.map(({ runId, kind, message }) => ({
      runId,
      label: FOUND[kind],
      tone: '',
      text: message,
    })),
  ];
  return (
    <article className="card stack tight" aria-label={`Beat ${number}`}>
      <p className="strong">{line}</p>
      <Some items={notes} page={6}>
        {({ runId, label, tone, text }, index) => (
          <p key={index}>
            <span className={`tag ${tone}`}>{label}</span> <RunLink id={runId} />: {text}
          </p>
        )}
      </Some>
      <small aria-live="off">
        Beat {number} · <Ago at={at} />
        {changed ? notes.length === 0 && ' · nothing found' : ' · no change'}
      </small>
    </article>
  );
}
