import type { Turn, TurnBlock } from '@echelon/domain';
import { memo, type ReactNode } from 'react';
import { Fold } from '../ui/parts';
import { Prose } from '../ui/prose';

type CallBlock = TurnBlock & { type: 'call' };
type ResultBlock = TurnBlock & { type: 'result' };

/** A tool call is shown with its result, which is in the next turn. */
export const TurnView = memo(function TurnView({
  turn,
  next,
}: {
  turn: Turn;
  next: Turn | undefined;
}): ReactNode {
  const calls = turn.blocks.filter((block) => block.type === 'call');
  const results = next?.blocks.filter((block) => block.type === 'result') ?? [];

  if (turn.role !== 'assistant') {
    const text = turn.blocks
      .flatMap((block) => (block.type === 'text' ? block.text : []))
      .join('\n\n');
    return text && <Aside name={turn.role === 'system' ? 'Instructions' : 'Prompt'} text={text} />;
  }
  return turn.blocks.map((block, index) => {
    if (block.type === 'result') return null;
    if (block.type === 'call')
      return <ToolCall key={index} call={block} result={results[calls.indexOf(block)]} />;
    return block.type === 'text' ? (
      <Prose key={index} text={block.text} />
    ) : (
      <Aside key={index} name="Thinking" text={block.text} />
    );
  });
});

function Aside({ name, text }: { name: string; text: string }): ReactNode {
  return (
    <Fold className="turn" summary={<Summary name={name} gist={text} />}>
      <pre className="code wrapped">{text}</pre>
    </Fold>
  );
}

function ToolCall({
  call: { name, input },
  result,
}: {
  call: CallBlock;
  result: ResultBlock | undefined;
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
      {fields.map(
        ([field, text]) =>
          text !== '' &&
          text !== '[]' && (
            <div key={field} className="argument">
              <small>{field}</small>
              <pre>{text}</pre>
            </div>
          ),
      )}
      {result && (name !== 'submit' || result.isError) && (
        <pre className="code wrapped">{result.text}</pre>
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
