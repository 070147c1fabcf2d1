// What all the pages that code renders have in common.
import { Markup, markup, prose } from './markup';

const STYLE = `
:root {
  color-scheme: light dark;
  --page: #fafaf9; --card: #fff; --well: #f3f3f1; --line: #dcdcd8; --ink: #1d1f23; --soft: #5b6068;
  --accent: #2456c8; --good: #17703a; --warn: #8a4b00; --warn-well: #fff4e0;
  --mono: ui-monospace, SFMono-Regular, Menlo, Consolas, 'DejaVu Sans Mono', monospace;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #14161a; --card: #1b1e24; --well: #101216; --line: #343943; --ink: #e8eaee; --soft: #a0a7b3;
    --accent: #8ab0ff; --good: #6fd394; --warn: #f5c071; --warn-well: #33270f;
  }
}
* { box-sizing: border-box; }
[hidden] { display: none !important; }
body { margin: 0; background: var(--page); color: var(--ink); font: 16px/1.55 system-ui, sans-serif; }
main { max-width: 60rem; margin: 0 auto; padding: 2.5rem 1.25rem 4rem; overflow-wrap: break-word; }
h1 { margin: 0 0 1rem; font-size: 1.9rem; line-height: 1.2; letter-spacing: -0.015em; }
h2 { margin: 2.25rem 0 0.75rem; font-size: 1.15rem; }
h3 { margin: 1.25rem 0 0.4rem; font-size: 0.95rem; }
p, li, td { white-space: pre-wrap; }
code, pre { font-family: var(--mono); font-size: 0.875em; }
pre {
  margin: 0.5rem 0; padding: 0.75rem 1rem; border: 1px solid var(--line); border-radius: 6px;
  background: var(--well); white-space: pre-wrap; overflow-wrap: anywhere;
}
table { width: 100%; margin: 0.5rem 0; border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: 0.5rem 1rem 0.5rem 0; border-bottom: 1px solid var(--line); text-align: left; vertical-align: top; }
th { color: var(--soft); font-size: 0.85rem; font-weight: 600; }
button, input { padding: 0.4rem 0.9rem; border: 1px solid var(--line); border-radius: 6px; background: var(--card); color: inherit; font: inherit; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px; }
.label { margin: 0 0 0.5rem; color: var(--accent); font-size: 0.9rem; font-weight: 600; }
.soft { color: var(--soft); }
.good { color: var(--good); }
.warn { color: var(--warn); }
.wide { overflow-x: auto; }
`;

/** What heads the page of a showcase that was built at a commit. */
export interface Heading {
  title: string;
  instructions: string;
  commit: string;
}

/** `style` and `script` are our own source text, and are not escaped. */
export function page(title: string, body: Markup, { style = '', script = '' } = {}): string {
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<style>${new Markup(STYLE + style)}</style>
</head>
<body>${body}<script>${new Markup(script)}</script></body>
</html>
`.source;
}

export function header(label: string, { title, instructions, commit }: Heading): Markup {
  return markup`<p class="label">${label} at commit ${commit.slice(0, 10)}</p>
    <h1>${prose(title)}</h1>
    <p>${prose(instructions)}</p>`;
}

export function table(columns: string[], rows: (string | Markup)[][]): Markup {
  const cell = (value?: string | Markup): Markup =>
    markup`<td>${value instanceof Markup ? value : prose(value)}</td>`;
  const cells = rows.map((row) => markup`<tr>${columns.map((_, index) => cell(row[index]))}</tr>`);
  return markup`<div class="wide"><table>
    <thead><tr>${columns.map((column) => markup`<th scope="col">${column}</th>`)}</tr></thead>
    <tbody>${cells}</tbody>
  </table></div>`;
}

export function commandsToRun(heading: string, commands: string[]): Markup | false {
  return commands.length > 0 && markup`<h2>${heading}</h2><pre>${commands.join('\n')}</pre>`;
}
