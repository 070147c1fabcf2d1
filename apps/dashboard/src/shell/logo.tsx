import type { ReactNode } from 'react';

export function Logo({ size }: { size: number }): ReactNode {
  return (
    <svg width={size} height={size} viewBox="0 0 20 20" aria-hidden>
      <rect width="20" height="20" rx="5" fill="#5558d9" />
      <path d="M5 6h6M7 10h6M9 14h6" stroke="#fff" strokeWidth="2" strokeLinecap="round" />
    </svg>
  );
}
