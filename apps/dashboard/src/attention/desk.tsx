import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { WhyWaiting } from '../board/why-waiting';
import { useRun } from '../run/live-run';
import { usePlace } from '../run/place';
import { Notice } from '../ui/states';
import { AttentionCard } from './card';
import { isRunWide } from './needs';

/** What concerns the whole run, above whichever view is open. */
export function Desk(): ReactNode {
  const { run, view } = useRun();
  const place = usePlace();
  const items = view.attention.filter((item) => isRunWide(item) && item.kind !== 'poll');
  const hasReason = view.reason !== null && !items.some(({ kind }) => kind === 'budget');
  return (
    <div className="desk">
      {run.end || run.pause ? (
        hasReason && <Notice tone={run.end ? 'danger' : 'warning'}>{view.reason}</Notice>
      ) : (
        <WhyWaiting />
      )}
      {view.status === 'succeeded' && (place.view === 'tree' || place.view === 'graph') && (
        <Notice tone="success">
          Delivered to <code>{view.branch}</code>.{' '}
          <Link href={place.href({ view: 'result', node: null })}>See the result</Link>
        </Notice>
      )}
      {run.planApproval === 'awaited' &&
        view.notices.map((notice) => <Notice key={notice}>{notice}</Notice>)}
      {items.map((item) => (
        <AttentionCard key={item.id} item={item} />
      ))}
    </div>
  );
}
