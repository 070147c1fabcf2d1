// The tree as cards on a canvas that scrolls. Only the cards near the view are in the page.
import { formatUsd, ROOT } from '@echelon/domain';
import { Minus, Plus } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent, useMemo, useRef, useState } from 'react';
import { Link } from 'wouter';
import { Badge } from '../attention/badge';
import { useRun } from '../run/live-run';
import { usePlace } from '../run/place';
import { StatusIcon } from '../ui/status';
import { Zoom } from '../ui/zoom';
import type { Folding, Row } from './folding';
import { branchPath, CARD, dependencyPath, layOut, type Point } from './graph-layout';
import { detailOf } from './detail';
import { Gates, NodeTags, Tier } from './marks';

const ZOOMS = [0.4, 0.55, 0.7, 0.85, 1];
/** The cards in the page change only when the view has moved this far. */
const STRIDE_PX = 300;

export function Graph({ folding: { rows, toggle, isAllOpen } }: { folding: Folding }): ReactNode {
  const { node: selected } = usePlace();
  const scroller = useRef<HTMLDivElement>(null);
  const [zoom, setZoom] = useState(1);
  const [stride, setStride] = useState(0);
  const [anchor, setAnchor] = useState({ id: selected ?? ROOT });
  const { points, width, height } = useMemo(() => layOut(rows), [rows]);

  const reveal = useEffectEvent((id: string) => {
    const [point, box] = [points.get(id) ?? points.get(ROOT), scroller.current];
    if (!point || !box) return;
    const left = (point.left + CARD.width / 2) * zoom - box.clientWidth / 2;
    const top = (point.top + CARD.height / 2) * zoom - box.clientHeight / 2;
    if (Math.abs(left - box.scrollLeft) > (box.clientWidth - CARD.width * zoom) / 2)
      box.scrollTo({ left });
    if (Math.abs(top - box.scrollTop) > (box.clientHeight - CARD.height * zoom) / 2)
      box.scrollTo({ top });
  });
  // Expanding or collapsing all moves every card, and could leave an empty stretch in view.
  useEffect(() => reveal(anchor.id), [anchor, zoom, isAllOpen]);
  useEffect(() => void (selected && reveal(selected)), [selected, zoom, isAllOpen]);

  const from = ((stride - 1) * STRIDE_PX) / zoom;
  const to = ((stride + 2) * STRIDE_PX + innerHeight) / zoom;
  const isNear = (a: Point, b = a): boolean =>
    Math.max(a.top, b.top) > from && Math.min(a.top, b.top) < to;

  const paths = { branch: '', dependency: '', 'dependency selected': '' };
  for (const { id, parentId, node } of rows) {
    const [point, lead] = [points.get(id)!, points.get(parentId ?? '')];
    if (lead && isNear(lead, point)) paths.branch += branchPath(lead, point);
    for (const upstreamId of node?.dependsOn ?? []) {
      const upstream = points.get(upstreamId);
      const kind =
        selected === id || selected === upstreamId ? 'dependency selected' : 'dependency';
      if (upstream && isNear(upstream, point)) paths[kind] += dependencyPath(upstream, point);
    }
  }

  return (
    <div className="graph">
      <div
        ref={scroller}
        className="scroll busy"
        role="group"
        aria-label="Delegation graph"
        onScroll={({ currentTarget }) => setStride(Math.floor(currentTarget.scrollTop / STRIDE_PX))}
      >
        <div className="canvas" style={{ width, height, zoom }}>
          <svg className="edges" aria-hidden>
            {Object.entries(paths).map(([kind, d]) => (
              <path key={kind} className={kind} d={d} />
            ))}
          </svg>
          {rows
            .filter(({ id }) => isNear(points.get(id)!))
            .map((row) => (
              <Card
                key={row.id}
                row={row}
                point={points.get(row.id)!}
                toggle={() => {
                  toggle(row.id);
                  setAnchor({ id: row.id });
                }}
              />
            ))}
        </div>
      </div>
      <div className="graph-tools">
        <span className="key wide-only">
          <i className="key-line" /> delegates
        </span>
        <span className="key wide-only">
          <i className="key-line dependency" /> must finish before
        </span>
        <Zoom levels={ZOOMS} value={zoom} onChange={setZoom} />
      </div>
    </div>
  );
}

function Card({ row, point, toggle }: { row: Row; point: Point; toggle: () => void }): ReactNode {
  const { run } = useRun();
  const place = usePlace();
  const { id, node, title, isOpen } = row;
  const detail = node ? (detailOf(node, run) ?? node.status) : 'being planned';
  return (
    <div
      className="graph-card"
      data-status={node?.status ?? 'draft'}
      data-selected={id === place.node}
      style={{ ...point, ...CARD }}
    >
      <div>
        <StatusIcon status={node?.status ?? 'pending'} />
        {node ? (
          <Link href={place.href({ node: id })} className="clip title strong" title={title}>
            {title}
          </Link>
        ) : (
          <span className="clip title">{title}</span>
        )}
      </div>
      <div>
        <span className="clip detail">{detail}</span>
        {node && <NodeTags node={node} />}
      </div>
      {node && (
        <div>
          <Tier name={node.tier} />
          <Gates gates={node.gates} />
          <span className="figure muted">{node.spentUsd > 0 && formatUsd(node.spentUsd)}</span>
        </div>
      )}
      <Badge nodeId={id} />
      {isOpen !== undefined && (
        <button
          className="knob"
          aria-expanded={isOpen}
          aria-label={`${isOpen ? 'Collapse' : 'Expand'} ${title}`}
          onClick={toggle}
        >
          {isOpen ? (
            <Minus />
          ) : (
            <>
              <Plus />
              {row.childCount}
            </>
          )}
        </button>
      )}
    </div>
  );
}
