// Loading, empty and failed, drawn the same way everywhere.
import { messageOf } from '@echelon/domain';
import type { UseQueryResult } from '@tanstack/react-query';
import { CircleAlert, CircleCheck, Info, type LucideIcon, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';

export function Loading(): ReactNode {
  return (
    <div className="skeleton" role="status" aria-label="Loading">
      <i />
      <i />
      <i />
      <i />
    </div>
  );
}

export function Empty({
  icon: Icon,
  title,
  children,
}: {
  icon: LucideIcon;
  title: string;
  children?: ReactNode;
}): ReactNode {
  return (
    <div className="empty">
      <Icon />
      <h2>{title}</h2>
      {children}
    </div>
  );
}

export function Failure({
  title = 'This could not be loaded',
  error,
  retry,
}: {
  title?: string;
  error: unknown;
  retry?: () => unknown;
}): ReactNode {
  return (
    <Empty icon={CircleAlert} title={title}>
      <p role="alert">{messageOf(error)}</p>
      {retry && (
        <button className="button" onClick={retry}>
          Try again
        </button>
      )}
    </Empty>
  );
}

/** What has been loaded stays in view if a later refresh fails. */
export function Loaded<Data>({
  query,
  children,
}: {
  query: UseQueryResult<Data>;
  children: (data: Data) => ReactNode;
}): ReactNode {
  if (query.data !== undefined) return children(query.data);
  return query.error ? <Failure error={query.error} retry={() => query.refetch()} /> : <Loading />;
}

const ICONS = { info: Info, success: CircleCheck, warning: TriangleAlert, danger: CircleAlert };

export function Notice({
  tone = 'info',
  children,
}: {
  tone?: keyof typeof ICONS;
  children: ReactNode;
}): ReactNode {
  const Icon = ICONS[tone];
  return (
    <div className={`notice ${tone}`} role={tone === 'danger' ? 'alert' : undefined}>
      <Icon />
      <div>{children}</div>
    </div>
  );
}
