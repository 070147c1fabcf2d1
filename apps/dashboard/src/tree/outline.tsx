// The tree as rows. Only those in view are in the page, so its size does not matter.
import { formatUsd, ROOT } from '@echelon/domain';
import { useVirtualizer } from '@tanstack/react-virtual';
import { ChevronRight } from 'lucide-react';
import {
  type KeyboardEvent,
  memo,
  type ReactNode,
  useEffect,
  useEffectEvent,
  useRef,
  useState,
} from 'react';
import { Badge } from '../attention/badge';
import { useRun } from '../run/live-run';
import { usePlace } from '../run/place';
import { StatusIcon } from '../ui/status';
import type { Folding, Row } from './folding';
import { detailOf } from './detail';
import { Gates, NodeTags, Tier } from './marks';
import { Edges, indentOf, ROW_PX } from './outline-edges';

export function Outline({ folding: { rows, toggle } }: { folding: Folding }): ReactNode {
  const place = usePlace();
  const scroller = useRef<HTMLDivElement>(null);
  const [cursor, setCursor] = useState(place.node ?? ROOT);
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_PX,
    overscan: 12,
    useFlushSync: false,
  });
  const items = list.getVirtualItems();
  const indexOf = (id: string | null): number => rows.findIndex((row) => row.id === id);

  const moveTo = (index: number): void => {
    const row = rows[index];
    if (!row) return;
    setCursor(row.id);
    list.scrollToIndex(index);
  };
  // When the panel closes, the keyboard goes back to where it came from.
  const wasOpen = useRef(false);
  const follow = useEffectEvent((selected: string | null) => {
    if (selected) moveTo(indexOf(selected));
    else if (wasOpen.current && document.activeElement === document.body) scroller.current?.focus();
    wasOpen.current = selected !== null;
  });
  useEffect(() => follow(place.node), [place.node]);

  const onKeyDown = (event: KeyboardEvent): void => {
    const at = Math.max(0, indexOf(cursor));
    const row = rows[at];
    const act =
      row &&
      {
        ArrowDown: () => moveTo(at + 1),
        ArrowUp: () => moveTo(at - 1),
        Home: () => moveTo(0),
        End: () => moveTo(rows.length - 1),
        ArrowRight: () => (row.isOpen === false ? toggle(row.id) : row.isOpen && moveTo(at + 1)),
        ArrowLeft: () => (row.isOpen ? toggle(row.id) : moveTo(indexOf(row.parentId))),
        Enter: () => row.node && place.go({ node: row.id }),
      }[event.key];
    if (!act || event.target !== event.currentTarget || event.altKey || event.metaKey) return;
    event.preventDefault();
    act();
  };

  return (
    <div className="outline">
      <div className="outline-head" aria-hidden>
        <span>Node</span>
        <span className="optional">Gates</span>
        <span className="optional">Tier</span>
        <span className="figure cost-cell">Cost</span>
      </div>
      <div
        ref={scroller}
        className="scroll busy"
        role="tree"
        aria-label="Delegation tree"
        tabIndex={0}
        aria-activedescendant={`row-${cursor}`}
        onKeyDown={onKeyDown}
      >
        <div className="outline-rows" style={{ height: list.getTotalSize() }}>
          {items.map(({ index, start }) => {
            const row = rows[index]!;
            return (
              <div
                key={row.id}
                id={`row-${row.id}`}
                className="outline-row"
                role="treeitem"
                aria-level={row.depth + 1}
                aria-expanded={row.isOpen}
                aria-selected={row.id === place.node}
                data-cursor={row.id === cursor}
                data-status={row.node?.status ?? 'draft'}
                style={{ top: start }}
                onClick={() => row.node && place.go({ node: row.id })}
              >
                <Cells row={row} toggle={toggle} />
              </div>
            );
          })}
          <Edges
            rows={rows}
            from={items[0]?.index ?? 0}
            to={items.at(-1)?.index ?? 0}
            selected={place.node}
          />
        </div>
      </div>
    </div>
  );
}

const Cells = memo(function Cells({
  row,
  toggle,
}: {
  row: Row;
  toggle: Folding['toggle'];
}): ReactNode {
  const { run } = useRun();
  const { id, node, title, isOpen } = row;
  const detail = node ? detailOf(node, run) : 'being planned';
  return (
    <>
      <span className="outline-name" style={{ paddingLeft: indentOf(row) }}>
        <span
          className="twisty"
          data-open={isOpen}
          onClick={(event) => {
            if (isOpen === undefined) return;
            event.stopPropagation();
            toggle(id);
          }}
        >
          {isOpen !== undefined && <ChevronRight />}
        </span>
        <StatusIcon status={node?.status ?? 'pending'} />
        <span className={node?.kind === 'leaf' ? 'clip title' : 'clip title strong'} title={title}>
          {title}
        </span>
        {isOpen === false && <span className="muted">{row.childCount}</span>}
        <Badge nodeId={id} />
        {node && <NodeTags node={node} />}
        <span className="clip detail" title={detail ?? undefined}>
          {detail}
        </span>
      </span>
      {node && (
        <>
          <span className="optional">
            <Gates gates={node.gates} />
          </span>
          <span className="optional">
            <Tier name={node.tier} />
          </span>
          <span
            className="figure muted cost-cell"
            title={`Spent ${formatUsd(node.spentUsd)}, forecast ${formatUsd(node.forecast.costUsd)}`}
          >
            {node.spentUsd > 0 ? formatUsd(node.spentUsd) : '–'}
          </span>
        </>
      )}
    </>
  );
});
