import type { Scope } from '@echelon/domain';
import { type ComponentProps, type ReactNode, useId } from 'react';
import { useWhyNot } from '../shell/session';
import { Notice } from './states';

export interface Action {
  isPending: boolean;
  error: Error | null;
}

/** Is sent once at a time, says why it was refused, and takes Ctrl+Enter from a text area. */
export function Form({
  action,
  onSubmit,
  needs,
  children,
}: {
  action: Action;
  onSubmit: () => void;
  /** Without this scope, which is `full` by default, the reason takes the place of its buttons. */
  needs?: Scope;
  children: ReactNode;
}): ReactNode {
  const whyNot = useWhyNot(needs);
  return (
    <form
      className={whyNot ? 'stack locked' : 'stack'}
      aria-busy={action.isPending}
      onSubmit={(event) => {
        event.preventDefault();
        if (!action.isPending && !whyNot) onSubmit();
      }}
      onKeyDown={(event) => {
        if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) {
          event.preventDefault();
          event.currentTarget.requestSubmit();
        }
      }}
    >
      {children}
      {whyNot && <Notice tone="warning">{whyNot}</Notice>}
      {action.error && (
        <div ref={reveal}>
          <Notice tone="danger">{action.error.message}</Notice>
        </div>
      )}
    </form>
  );
}

// The end of a long form may be out of sight.
function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'nearest' });
}

export function Field({
  label,
  hint,
  children,
}: {
  label: string;
  hint?: string;
  children: ReactNode;
}): ReactNode {
  return (
    <div className="field">
      <label>
        <span>{label}</span>
        {children}
      </label>
      {hint && <small>{hint}</small>}
    </div>
  );
}

/** A checkbox or a radio button, with its words. */
export function Option({
  label,
  hint,
  ...input
}: { label: ReactNode; hint?: string } & ComponentProps<'input'>): ReactNode {
  const id = useId();
  return (
    <label className="option">
      <input {...input} aria-labelledby={`${id}-label`} aria-describedby={hint && `${id}-hint`} />
      <span>
        <span id={`${id}-label`}>{label}</span>
        {hint && <small id={`${id}-hint`}>{hint}</small>}
      </span>
    </label>
  );
}
