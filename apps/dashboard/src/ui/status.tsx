import type { NodeView, RunStatus } from '@echelon/domain';
import {
  CircleAlert,
  CircleCheck,
  CircleDashed,
  CircleEllipsis,
  CirclePause,
  CircleSlash,
  CircleX,
  LoaderCircle,
  type LucideIcon,
} from 'lucide-react';
import type { ReactNode } from 'react';

export type Status = RunStatus | NodeView['status'];

const ICONS: Record<Status, LucideIcon> = {
  pending: CircleDashed,
  running: LoaderCircle,
  waiting: CircleEllipsis,
  paused: CirclePause,
  done: CircleCheck,
  succeeded: CircleCheck,
  stuck: CircleAlert,
  failed: CircleX,
  skipped: CircleSlash,
  cancelled: CircleSlash,
};

export function StatusIcon({ status }: { status: Status }): ReactNode {
  const Icon = ICONS[status];
  return (
    <span className="status" data-status={status} role="img" aria-label={status} title={status}>
      <Icon />
    </span>
  );
}

export function StatusPill({ status }: { status: Status }): ReactNode {
  const Icon = ICONS[status];
  return (
    <span className="status pill capital" data-status={status}>
      <Icon />
      {status}
    </span>
  );
}
