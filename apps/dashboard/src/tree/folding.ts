// Which chunks are collapsed, and the rows that this leaves in view.
import { type NodeView, ROOT } from '@echelon/domain';
import { useMemo, useState } from 'react';
import { type LiveRun, useRun } from '../run/live-run';
import { usePlace } from '../run/place';

/** A run with more nodes than this opens with its chunks collapsed. */
const MANY_NODES = 200;

export interface Row {
  id: string;
  parentId: string | null;
  depth: number;
  title: string;
  /** Null for a child that a planner is still writing. */
  node: NodeView | null;
  /** Undefined if it has no children. */
  isOpen: boolean | undefined;
  childCount: number;
}

export interface Folding {
  rows: Row[];
  isAllOpen: boolean;
  toggle: (id: string) => void;
  toggleAll: () => void;
}

export function useFolding(): Folding {
  const live = useRun();
  const { node: selected } = usePlace();
  const [isAllOpen, setAllOpen] = useState(live.nodes.size <= MANY_NODES);
  const [chosen, setChosen] = useState<ReadonlyMap<string, boolean>>(new Map());
  const [revealed, setRevealed] = useState<string | null>(null);

  if (selected !== revealed) {
    const keys = selected?.split('/') ?? [];
    const leads = keys.slice(1).map((_, index) => keys.slice(0, index + 1).join('/'));
    setRevealed(selected);
    setChosen(new Map([...chosen, ...leads.map((id) => [id, true] as const)]));
  }

  return useMemo(() => {
    const isOpen = (id: string): boolean => chosen.get(id) ?? (isAllOpen || id === ROOT);
    return {
      rows: rowsOf(live, isOpen),
      isAllOpen,
      toggle: (id) => setChosen(new Map(chosen).set(id, !isOpen(id))),
      toggleAll: () => {
        setAllOpen(!isAllOpen);
        setChosen(new Map());
      },
    };
  }, [live, chosen, isAllOpen]);
}

function rowsOf({ run, view, nodes }: LiveRun, isOpen: (id: string) => boolean): Row[] {
  const rows: Row[] = [];
  const visit = (id: string, depth: number): void => {
    const node = nodes.get(id);
    if (!node) return;
    const children = run.nodes.get(id)?.children ?? [];
    const drafted = view.drafts.find(({ nodeId }) => nodeId === id)?.children ?? [];
    const drafts = new Map(drafted.map(({ key, title }) => [`${id}/${key}`, title]));
    for (const child of children) drafts.delete(child);

    const childCount = children.length + drafts.size;
    rows.push({
      id,
      parentId: node.parentId,
      depth,
      title: node.title,
      node,
      childCount,
      isOpen: childCount > 0 ? isOpen(id) : undefined,
    });
    if (!isOpen(id)) return;
    for (const child of children) visit(child, depth + 1);
    for (const [draftId, title] of drafts) {
      rows.push({
        id: draftId,
        parentId: id,
        depth: depth + 1,
        title,
        node: null,
        childCount: 0,
        isOpen: undefined,
      });
    }
  };
  visit(ROOT, 0);
  return rows;
}
