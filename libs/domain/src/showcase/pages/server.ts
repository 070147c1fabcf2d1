import type { Server } from '../recipe';
import { markup } from './markup';
import { commandsToRun, header, type Heading, page } from './page';

/** Where the page that the server answered is stored. */
export const SERVED_PAGE = 'echelon-served-page.html';

const STYLE = `
iframe { width: 100%; height: 60vh; border: 1px solid var(--line); border-radius: 6px; background: #fff; color-scheme: light; }
`;

/** For an app that has no static files to show. */
export function serverPage(heading: Heading, build: string[], server: Server): string {
  const body = markup`<main>
    ${header('App, started', heading)}
    <h2>What it answered to <code>GET ${server.path}</code></h2>
    <p class="soft">This is the page alone, without the scripts, styles and images that it links to. To use the app, start it with <code>echelon preview RUN NODE</code>.</p>
    <iframe src="${SERVED_PAGE}" title="The page that the server answered"></iframe>
    ${commandsToRun('How it was started', [...build, server.start])}
  </main>`;
  return page(heading.title, body, { style: STYLE });
}
