// Small pieces that many views share.
import { ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Prose } from './prose';

export function Section({
  title,
  aside,
  children,
}: {
  title: string;
  aside?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <section className="section" aria-label={title}>
      <header>
        <h3>{title}</h3>
        {aside}
      </header>
      {children}
    </section>
  );
}

/** Nothing, if there are no items. */
export function ListSection({ title, items }: { title: string; items: string[] }): ReactNode {
  if (items.length === 0) return null;
  return (
    <Section title={title}>
      <ul className="bullets">
        {items.map((item, index) => (
          <li key={index}>
            <Prose text={item} />
          </li>
        ))}
      </ul>
    </Section>
  );
}

/** Its content is made only once it is opened. */
export function Fold({
  summary,
  startsOpen = false,
  className = '',
  children,
}: {
  summary: ReactNode;
  startsOpen?: boolean;
  className?: string;
  children: ReactNode;
}): ReactNode {
  const [isOpen, setOpen] = useState(startsOpen);
  return (
    <details
      className={`fold ${className}`}
      open={isOpen}
      onToggle={(event) => setOpen(event.currentTarget.open)}
    >
      <summary>
        <ChevronRight />
        {summary}
      </summary>
      {isOpen && children}
    </details>
  );
}

/** A long list, a page at a time. */
export function Some<Item>({
  items,
  page,
  children,
}: {
  items: Item[];
  page: number;
  children: (item: Item, index: number) => ReactNode;
}): ReactNode {
  const [shown, setShown] = useState(page);
  return (
    <>
      {items.slice(0, shown).map(children)}
      {items.length > shown && (
        <button type="button" className="button quiet small" onClick={() => setShown(shown * 2)}>
          {items.length - shown} more…
        </button>
      )}
    </>
  );
}

export function LineCounts({ added, removed }: { added: number; removed: number }): ReactNode {
  return (
    <span className="line-counts">
      <ins>+{added}</ins> <del>−{removed}</del>
    </span>
  );
}

/** A bar that is filled to a share from 0 to 1. */
export function Meter({ share, colour }: { share: number; colour?: string }): ReactNode {
  return (
    <span className="meter">
      <i className="filled" style={{ width: `${100 * Math.min(1, share)}%`, background: colour }} />
    </span>
  );
}
