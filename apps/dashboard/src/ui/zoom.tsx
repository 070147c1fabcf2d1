import { ZoomIn, ZoomOut } from 'lucide-react';
import type { ReactNode } from 'react';

export function Zoom({
  levels,
  value,
  onChange,
}: {
  levels: number[];
  value: number;
  onChange: (level: number) => void;
}): ReactNode {
  const at = levels.indexOf(value);
  const steps = [
    ['Zoom out', ZoomOut, levels[at - 1]],
    ['Zoom in', ZoomIn, levels[at + 1]],
  ] as const;
  return (
    <span className="zoom">
      {steps.map(([label, Icon, level]) => (
        <button
          key={label}
          className="button quiet square"
          aria-label={label}
          title={label}
          disabled={!level}
          onClick={() => level && onChange(level)}
        >
          <Icon />
        </button>
      ))}
    </span>
  );
}
