import type { Client } from '@echelon/client';
import type { ConversationSummary, NodeVersion, Turn } from '@echelon/domain';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { MessagesSquare } from 'lucide-react';
import {
  type ReactNode,
  type RefObject,
  useEffect,
  useLayoutEffect,
  useRef,
  useState,
} from 'react';
import { useRun } from '../run/live-run';
import { queries } from '../shell/queries';
import { useClient } from '../shell/session';
import { Empty, Loaded } from '../ui/states';
import { StatusIcon } from '../ui/status';
import { TurnView } from './turn';

const NEAR_END_PX = 60;

export function Transcript({ node }: { node: NodeVersion }): ReactNode {
  const { run } = useRun();
  const client = useClient();
  const [chosen, choose] = useState<string | null>(null);
  const isWorking = [...run.steps.values()].some(
    ({ nodeId, tier, version }) => nodeId === node.id && tier !== null && version === node.version,
  );
  const query = useQuery({
    queryKey: [run.id, 'turns', node.id],
    queryFn: () => client.conversations(run.id, node.id),
  });

  return (
    <Loaded query={query}>
      {(all) => {
        const own = all.filter(
          ({ name, step, version }) =>
            step === 'station' || (name.startsWith(`${node.id}:`) && version === node.version),
        );
        const shown = own.find(({ name }) => name === chosen) ?? own.at(-1);
        if (!shown && isWorking) return <Working />;
        if (!shown) {
          return (
            <Empty icon={MessagesSquare} title="No agent has spoken">
              <p>What its agents say and do appears here as it happens.</p>
            </Empty>
          );
        }
        return (
          <div className="stack">
            <div className="chips" role="group" aria-label="Conversations">
              {own.map(({ name, step }) => {
                const alike = own.filter((other) => other.step === step);
                return (
                  <button
                    key={name}
                    className="chip capital"
                    aria-pressed={name === shown.name}
                    onClick={() => choose(name)}
                  >
                    {step} {alike.length > 1 && alike.findIndex((other) => other.name === name) + 1}
                  </button>
                );
              })}
            </div>
            <Conversation
              key={shown.name}
              conversation={shown}
              isWorking={isWorking && shown === own.at(-1)}
            />
          </div>
        );
      }}
    </Loaded>
  );
}

function Conversation({
  conversation: { name, turns: count },
  isWorking,
}: {
  conversation: ConversationSummary;
  isWorking: boolean;
}): ReactNode {
  const { run } = useRun();
  const client = useClient();
  const query = useQuery({
    queryKey: ['transcript', run.id, name, count],
    queryFn: () => readOn(client, run.id, name),
    placeholderData: keepPreviousData,
  });
  const log = useFollowedEnd(query.data?.length ?? 0, isWorking);
  return (
    <div ref={log} className="turns" role="log" aria-label="Transcript">
      <Loaded query={query}>
        {(turns) =>
          turns.map((turn, index) => (
            <TurnView key={turn.position} turn={turn} next={turns[index + 1]} />
          ))
        }
      </Loaded>
      {isWorking && <Working />}
    </div>
  );
}

function Working(): ReactNode {
  return (
    <span className="actions muted">
      <StatusIcon status="running" /> Working…
    </span>
  );
}

/** History is never rewritten, so only the turns after those already read are fetched. */
async function readOn(client: Client, runId: string, name: string): Promise<Turn[]> {
  const read = queries.getQueriesData<Turn[]>({ queryKey: ['transcript', runId, name] });
  const turns = [...(read.findLast(([, data]) => data)?.[1] ?? [])];
  for (let after: number | null = turns.length; after !== null;) {
    const page = await client.transcript(runId, name, after);
    turns.push(...page.turns);
    after = page.next;
  }
  return turns;
}

/** Keeps the newest turn in view, unless the person has scrolled away from it. */
function useFollowedEnd(length: number, startsAtEnd: boolean): RefObject<HTMLDivElement | null> {
  const log = useRef<HTMLDivElement>(null);
  const isAtEnd = useRef(startsAtEnd);
  useEffect(() => {
    const box = log.current!.closest('.scroll')!;
    const note = (): void => {
      isAtEnd.current = box.scrollHeight - box.scrollTop - box.clientHeight < NEAR_END_PX;
    };
    box.addEventListener('scroll', note);
    return () => box.removeEventListener('scroll', note);
  }, []);
  useLayoutEffect(() => {
    const box = log.current?.closest('.scroll');
    if (isAtEnd.current) box?.scrollTo({ top: box.scrollHeight });
  }, [length]);
  return log;
}
