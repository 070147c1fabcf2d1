import type { ReactNode } from 'react';

export function Slots({ busy, slots }: { busy: number; slots: number }): ReactNode {
  return (
    <span className="slots" title={`${busy} of ${slots} slots are busy`}>
      <span className="meter">
        <i className="filled" style={{ width: `${100 * Math.min(1, busy / slots)}%` }} />
      </span>
      <span className={busy > 0 ? 'figure' : 'figure muted'}>
        {busy} of {slots}
      </span>
    </span>
  );
}
