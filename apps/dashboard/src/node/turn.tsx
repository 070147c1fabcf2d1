import type { Turn, TurnBlock } from '@echelon/domain';
import { memo, type ReactNode } from 'react';
import { Fold } from '../ui/parts';
import { Prose } from '../ui/prose';

type Call = TurnBlock & { type: 'call' };
type Result = TurnBlock & { type: 'result' };

/** A call is shown with its result, which is in the next turn. */
export const TurnView = memo(function TurnView({
  turn,
  next,
}: {
  turn: Turn;
  next: Turn | undefined;
}): ReactNode {
  const calls = turn.blocks.filter((block) => block.type === 'call');
  const results = next?.blocks.filter((block) => block.type === 'result') ?? [];

  return turn.blocks.map((block, index) => {
    if (block.type === 'result') return null;
    if (block.type === 'call')
      return <ToolCall key={index} call={block} result={results[calls.indexOf(block)]} />;
    if (block.type === 'text' && turn.role === 'assistant')
      return <Prose key={index} text={block.text} />;
    const name = block.type === 'thinking' ? 'Thinking' : turn.role === 'system' ? 'Role' : 'Told';
    return (
      <Fold key={index} className="turn" summary={<Summary name={name} gist={block.text} />}>
        <pre className="code wrapped">{block.text}</pre>
      </Fold>
    );
  });
});

function ToolCall({
  call: { name, input },
  result,
}: {
  call: Call;
  result: Result | undefined;
}): ReactNode {
  const fields = Object.entries(typeof input === 'object' && input ? input : { input }).map(
    ([field, value]) =>
      [field, typeof value === 'string' ? value : JSON.stringify(value, null, 2)] as const,
  );
  return (
    <Fold
      className="turn call"
      startsOpen={name === 'submit'}
      summary={
        <>
          <Summary name={name} gist={fields[0]?.[1] ?? ''} />
          {result?.isError && <span className="tag danger">error</span>}
        </>
      }
    >
      {[...fields, ...(result ? [['→ result', result.text] as const] : [])].map(
        ([field, text]) =>
          text !== '' &&
          text !== '[]' && (
            <div key={field}>
              <small>{field}</small>
              <pre className="code wrapped">{text}</pre>
            </div>
          ),
      )}
    </Fold>
  );
}

function Summary({ name, gist }: { name: string; gist: string }): ReactNode {
  return (
    <>
      <b className="capital">{name}</b>
      <span className="clip muted">{gist.slice(0, 200)}</span>
    </>
  );
}
