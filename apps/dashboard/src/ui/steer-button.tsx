import type { ComponentProps, ReactNode } from 'react';
import { useWhyNot } from '../shell/session';

/** For what only a full token may do. With any other it is off, and says why. */
export function SteerButton({ disabled, title, ...props }: ComponentProps<'button'>): ReactNode {
  const whyNot = useWhyNot();
  return <button {...props} disabled={whyNot !== null || disabled} title={whyNot ?? title} />;
}
