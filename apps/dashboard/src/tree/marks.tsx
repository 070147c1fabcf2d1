// How a node's tier, gates and progress are marked, wherever it appears.
import type { Gate, NodeView, Run } from '@echelon/domain';
import { Eye, type LucideIcon, MonitorPlay, SquareTerminal, UserCheck, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useRun } from '../run/live-run';
import { usePlace } from '../run/place';
import { StatusIcon } from '../ui/status';

const TIER_COLOURS = 4;

const GATE_ICONS: Record<Gate, LucideIcon> = {
  check: SquareTerminal,
  review: Eye,
  preview: MonitorPlay,
  approval: UserCheck,
};

export function tierColour({ ladder }: Run, tier: string): string {
  return `var(--tier-${Math.max(0, ladder.tiers.indexOf(tier)) % TIER_COLOURS})`;
}

export function Tier({ name }: { name: string }): ReactNode {
  return (
    <span className="tier">
      <i style={{ background: tierColour(useRun().run, name) }} />
      <span className="clip">{name}</span>
    </span>
  );
}

export function Gates({ gates }: Pick<NodeView, 'gates'>): ReactNode {
  return (
    <span className="gates">
      {gates.map(({ gate, state }) => {
        // Colour alone would not tell a failure from a pass.
        const Icon = state === 'failed' ? X : GATE_ICONS[gate];
        return (
          <span
            key={gate}
            className="gate"
            data-state={state}
            role="img"
            aria-label={`${gate} ${state}`}
            title={`${gate} ${state}`}
          >
            <Icon />
          </span>
        );
      })}
    </span>
  );
}

/** Only what differs from a sub-agent's first attempt. */
export function NodeTags({ node: { version, attempts, isTicket } }: { node: NodeView }): ReactNode {
  return (
    <>
      {isTicket && (
        <span className="tag" title="A ticket of its lead's station">
          station
        </span>
      )}
      {version > 1 && (
        <span className="tag" title={`Version ${version}`}>
          v{version}
        </span>
      )}
      {attempts > 1 && <span className="tag">attempt {attempts}</span>}
    </>
  );
}

export function NodeLink({ id }: { id: string }): ReactNode {
  const node = useRun().nodes.get(id);
  return (
    <Link href={usePlace().href({ node: id })} className="node-link" title={id}>
      <StatusIcon status={node?.status ?? 'cancelled'} />
      <span className="clip">{node?.title ?? id}</span>
    </Link>
  );
}
