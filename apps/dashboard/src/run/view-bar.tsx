import { ChevronsDownUp, ChevronsUpDown } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Folding } from '../tree/folding';
import { usePlace } from './place';

export const VIEWS = ['tree', 'graph', 'timeline', 'changes', 'previews', 'result'];

export function ViewBar({ folding }: { folding: Folding }): ReactNode {
  const place = usePlace();
  const label = folding.isAllOpen ? 'Collapse all' : 'Expand all';
  return (
    <div className="tab-bar">
      <nav className="tabs" aria-label="Views">
        {VIEWS.map((view) => (
          <Link
            key={view}
            href={place.href({ view })}
            className="tab capital"
            aria-current={view === place.view ? 'page' : undefined}
          >
            {view}
          </Link>
        ))}
      </nav>
      {(place.view === 'tree' || place.view === 'graph') && (
        <button
          className="button quiet square"
          aria-label={label}
          title={label}
          onClick={folding.toggleAll}
        >
          {folding.isAllOpen ? <ChevronsDownUp /> : <ChevronsUpDown />}
        </button>
      )}
    </div>
  );
}
