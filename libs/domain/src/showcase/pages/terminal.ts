import { type Markup, markup, prose } from './markup';
import { commandsToRun, header, type Heading, page } from './page';

const STYLE = `
figure { margin: 0 0 1.25rem; }
figcaption { display: flex; gap: 1rem; justify-content: space-between; }
figcaption > :last-child { flex: none; font-size: 0.85rem; }
kbd { font: inherit; font-weight: 700; }
kbd::before { content: '$ '; color: var(--accent); }
samp { font: inherit; }
`;

export interface Recording {
  note?: string;
  command: string;
  output: string;
  exitCode: number;
}

export function terminalPage(heading: Heading, build: string[], recordings: Recording[]): string {
  const body = markup`<main>
    ${header('Terminal, recorded', heading)}
    ${commandsToRun('To set it up', build)}
    <h2>Transcript</h2>
    ${recordings.map(figure)}
  </main>`;
  return page(heading.title, body, { style: STYLE });
}

function figure({ note, command, output, exitCode }: Recording): Markup {
  return markup`<figure>
    <figcaption>
      <span>${prose(note)}</span><span class="${exitCode === 0 ? 'soft' : 'warn'}">exit code ${exitCode}</span>
    </figcaption>
    <pre><kbd>${command}</kbd>\n<samp>${output.trimEnd()}</samp></pre>
  </figure>`;
}
