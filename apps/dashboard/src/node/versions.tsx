import { counted, enderOf, formatUsd, type NodeVersion } from '@echelon/domain';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { usePlace } from '../run/place';

type Ending = NonNullable<NodeVersion['ending']>;

export function EndedBy({ ending }: { ending: Ending }): ReactNode {
  return (
    <span className="verbatim">
      Ended by {enderOf(ending)}: {ending.reason}
    </span>
  );
}

export function Versions({ versions }: { versions: NodeVersion[] }): ReactNode {
  const place = usePlace();
  return (
    <div className="stack">
      {versions.toReversed().map(({ version, ending, brief, attempts, actual }) => (
        <Link
          key={version}
          href={place.href({ tab: 'overview', version: ending && `${version}` })}
          className="card version"
        >
          <span className="heading">
            <b>
              Version {version} {!ending && <span className="tag accent">present</span>}
            </b>
            <span className="muted">
              {counted(attempts, 'attempt')} · {formatUsd(actual.costUsd)}
            </span>
          </span>
          <span className="excerpt muted">{brief}</span>
          {ending && <EndedBy ending={ending} />}
        </Link>
      ))}
    </div>
  );
}
