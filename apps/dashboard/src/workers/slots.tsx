import type { ReactNode } from 'react';
import { Meter } from '../ui/parts';

export function Slots({ busy, slots }: { busy: number; slots: number }): ReactNode {
  return (
    <span className="slots" title={`${busy} of ${slots} slots are busy`}>
      <Meter share={busy / slots} />
      <span className={busy > 0 ? 'figure' : 'figure muted'}>
        {busy} of {slots}
      </span>
    </span>
  );
}
