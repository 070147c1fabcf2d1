import { type ApiDescription, type Operation, operationOf } from '../openapi';
import type { ApiCall } from '../recipe';
import { type Markup, markup, prose } from './markup';
import { commandsToRun, header, type Heading, page, table } from './page';

const STYLE = `
input { width: 100%; margin-bottom: 0.5rem; }
details { margin: 0.5rem 0; border: 1px solid var(--line); border-radius: 6px; background: var(--card); }
details > div { padding: 0 1rem 0.75rem; border-top: 1px solid var(--line); }
summary { padding: 0.6rem 1rem; cursor: pointer; }
summary > * { margin-left: 0.5rem; }
summary > b { display: inline-block; min-width: 4rem; color: var(--accent); font: 700 0.875rem var(--mono); }
summary > small { float: right; line-height: 1.55rem; }
td > pre { margin-bottom: 0; }
`;

const SCRIPT = `
document.querySelector('input').oninput = ({ target }) => {
  const wanted = target.value.trim().toLowerCase();
  for (const one of document.querySelectorAll('#operations > details')) {
    one.hidden = !one.firstElementChild.textContent.toLowerCase().includes(wanted);
  }
};
`;

export interface Reply {
  status: number;
  type: string;
  body: string;
  isCut: boolean;
}

export interface Exchange {
  call: ApiCall;
  reply: Reply;
}

export function apiPage(
  heading: Heading,
  commands: string[],
  { isOpenApi, operations, schemas }: ApiDescription,
  exchanges: Exchange[],
): string {
  const reached = exchanges.map(({ call }) => operationOf(operations, call));
  const callsTo = (operation: Operation | undefined): Markup[] =>
    exchanges.flatMap((exchange, index) =>
      reached[index] === operation ? recorded(exchange, index + 1) : [],
    );
  const others = callsTo(undefined);
  const source = isOpenApi
    ? "The routes are from the project's OpenAPI document."
    : 'The routes are as a model read them from the code.';

  const body = markup`<main>
    ${header('API, recorded', heading)}
    <h2>Routes</h2>
    <p class="soft">${source} Echelon made each call to the running server, in the order of their numbers.</p>
    <input type="search" aria-label="Filter the routes" placeholder="Filter the routes">
    <div id="operations">${operations.map((one) => route(one, callsTo(one)))}</div>
    ${others.length > 0 && markup`<h2>Calls to routes that are not described</h2>${others}`}
    ${schemas.length > 0 && markup`<h2>Schemas</h2>`}
    ${schemas.map(
      ({ name, schema }) =>
        markup`<details><summary><code>${name}</code></summary><div><pre>${schema}</pre></div></details>`,
    )}
    ${commandsToRun('How it was started', commands)}
  </main>`;
  return page(heading.title, body, { style: STYLE, script: SCRIPT });
}

function route(operation: Operation, calls: Markup[]): Markup {
  const { method, path, summary, description, parameters = [], body, responses = [] } = operation;
  const parameterRows = parameters.map((one) => [
    markup`<code>${one.name}</code>`,
    one.isRequired ? `${one.place}, required` : one.place,
    one.description,
  ]);
  const responseRows = responses.map((one) => [
    one.status,
    markup`${prose(one.description)}${one.schema && markup`<pre>${one.schema}</pre>`}`,
  ]);
  const tally =
    calls.length > 0
      ? markup`<small class="good">${calls.length} recorded</small>`
      : markup`<small class="soft">not called</small>`;
  return markup`<details ${calls.length > 0 && 'open'}>
    <summary><b>${method}</b> <code>${path}</code> <span class="soft">${prose(summary)}</span> ${tally}</summary>
    <div>
      ${description && markup`<p>${prose(description)}</p>`}
      ${calls.length > 0 ? calls : markup`<p class="soft">No call was made to it.</p>`}
      ${parameters.length > 0 && table(['Parameter', 'In', 'Meaning'], parameterRows)}
      ${body && markup`<h3>Schema of the request body</h3><pre>${body}</pre>`}
      ${responses.length > 0 && table(['Status', 'Described response'], responseRows)}
    </div>
  </details>`;
}

function recorded({ call, reply }: Exchange, number: number): Markup {
  const headers = Object.entries(call.headers).map(([name, value]) => `\n${name}: ${value}`);
  const paragraph = (text = ''): string => (text ? `\n\n${text.trimEnd()}` : '');
  return markup`<h3>Call ${number}: ${prose(call.note)}</h3>
    <pre aria-label="Request"><b>${call.method} ${call.path}</b>${headers}${paragraph(call.body)}</pre>
    <pre aria-label="Response"><b class="${reply.status < 400 ? 'good' : 'warn'}">${reply.status}</b> <span class="soft">${reply.type}</span>${paragraph(reply.body)}${reply.isCut && '\n[cut short]'}</pre>`;
}
