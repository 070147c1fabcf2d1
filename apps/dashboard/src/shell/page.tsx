import { Bell, Menu as MenuIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { Menu, MenuItem } from '../ui/menu';
import { Logo } from './logo';
import { useNotificationOffer } from './notifications';
import { useSession } from './session';
import { Settings } from './settings';

const SECTIONS = {
  '/': 'Runs',
  '/board': 'Board',
  '/workers': 'Workers',
  '/self-audit': 'Self-audit',
};

interface Props {
  title: string;
  /** For a page below the list of runs: what follows "Runs" in the bar. */
  crumb?: ReactNode;
  /** How many items wait for a person. */
  count?: number;
  isOffline?: boolean;
  children: ReactNode;
}

export function Page({ title, crumb, count = 0, isOffline, children }: Props): ReactNode {
  const offer = useNotificationOffer();
  const [location, navigate] = useLocation();
  const session = useSession();
  const identity = session.state === 'signed-in' ? session.identity : null;
  return (
    <div className="page">
      <title>{`${count > 0 ? `(${count}) ` : ''}${title} · Echelon`}</title>
      <header className="top-bar">
        <nav aria-label="Breadcrumb">
          <Link href="/" className="brand" aria-label="Echelon">
            <Logo size={20} />
            <span className="wide-only">Echelon</span>
          </Link>
          {crumb && <Link href="/">Runs</Link>}
          <span className="clip">{crumb ?? title}</span>
        </nav>
        <nav aria-label="Sections" className="sections-nav wide-only">
          {Object.entries(SECTIONS).map(([href, name]) => (
            <Link key={href} href={href} aria-current={href === location ? 'page' : undefined}>
              {name}
            </Link>
          ))}
        </nav>
        <span className="narrow-only">
          <Menu label="Sections" icon={MenuIcon}>
            {Object.entries(SECTIONS).map(([href, name]) => (
              <MenuItem key={href} onSelect={() => navigate(href)}>
                {name}
              </MenuItem>
            ))}
          </Menu>
        </span>
        {offer && (
          <button
            className="button quiet"
            onClick={offer}
            aria-label="Notify me"
            title="Get a desktop notification when a run needs you"
          >
            <Bell />
            <span className="wide-only">Notify me</span>
          </button>
        )}
        {identity && identity.scope !== 'full' && (
          <span
            className="tag warning"
            title={`Signed in as ${identity.name}. To steer runs, sign in with a full token.`}
          >
            {identity.scope === 'read' ? 'Read-only' : 'Read and submit only'}
          </span>
        )}
        <Settings name={identity?.name} />
      </header>
      {isOffline && (
        <div className="offline" role="status">
          <b>Reconnecting…</b> The gateway is out of reach. This page will catch up by itself.
        </div>
      )}
      {children}
    </div>
  );
}
