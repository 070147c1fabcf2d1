// Scripted leaves, one for each kind of developer preview.
import { leaf } from './stack';

/** Text that would run, or break the page, if it were not escaped. */
export const MARKUP = '<img src=x onerror="document.title=1"></pre>';

export const shown = (key, kind, write, ...recipes) =>
  leaf(key, { attempts: [{ write }], showcase: { kind, recipes } });

const SERVER = `
const notes = [{ id: 1, text: 'Buy milk' }];
require('node:http').createServer(async (request, response) => {
  const send = (status, value) =>
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value));
  let body = '';
  for await (const chunk of request) body += chunk;
  if (request.url === '/') return response.end('<h1>Notes: ' + notes.length + '</h1>');
  if (request.url === '/whoami') return send(200, { cwd: process.cwd(), env: process.env });
  if (request.url === '/openapi') return send(200, { paths: { '/notes': { get: { summary: 'Served' } } } });
  if (request.method === 'POST') return send(201, notes[notes.push({ id: notes.length + 1, ...JSON.parse(body) }) - 1]);
  if (request.url === '/notes') return send(200, notes);
  const note = notes.find(({ id }) => request.url === '/notes/' + id);
  send(note ? 200 : 404, note ?? { error: 'No such note' });
}).listen(process.env.PORT, '127.0.0.1');
`;

const OPENAPI = `\uFEFFopenapi: 3.1.0
paths:
  /notes:
    post:
      summary: Add a note
      requestBody: { content: { application/json: { schema: { $ref: '#/components/schemas/Note' } } } }
      responses: { 201: { description: It was added } }
  /notes/{id}:
    parameters: [{ name: id, in: path, required: true, description: The note's number }]
    get: { summary: Read a note }
    delete: { summary: Remove a note }
components:
  schemas:
    Note: { type: object, required: [text] }
`.replaceAll('\n', '\r\n');

export const staticApp = (recipe = {}) =>
  shown(
    'web',
    'app',
    {
      'web/index.html':
        '<!doctype html><link rel="stylesheet" href="look.css"><h1>Loading</h1>' +
        '<script type="module" src="./js/main.js"></script>',
      'web/look.css': 'h1 { color: rgb(1, 2, 3) }',
      'web/data.json': '{ "name": "world" }',
      'web/js/greet.js': 'export const greet = (name) => `Hello, ${name}`;',
      'web/js/main.js':
        "import { greet } from './greet.js';\n" +
        "const { name } = await (await fetch('data.json')).json();\n" +
        "document.querySelector('h1').textContent = greet(name);",
    },
    { build: ['cp -r web dist'], output: 'dist', ...recipe },
  );

export const serverApp = (port) =>
  shown(
    'site',
    'app',
    { 'site.cjs': SERVER },
    { title: 'The notes page', server: { start: 'node site.cjs', port } },
  );

export const api = (port, recipe = {}) =>
  shown(
    'api',
    'api',
    { 'api/server.cjs': SERVER, 'api/openapi.yml': OPENAPI },
    {
      title: 'The notes API',
      build: ['cp api/server.cjs built.cjs'],
      server: { start: 'node built.cjs', port, path: '/notes' },
      openapi: { from: 'file', path: 'api/openapi.yml' },
      calls: [
        {
          ...{ note: 'Add one', method: 'POST', path: '/notes', status: 201 },
          headers: { 'content-type': 'application/json' },
          body: JSON.stringify({ text: MARKUP }),
        },
        { note: 'Read it back', method: 'GET', path: '/notes/2', status: 200 },
        { note: 'An unknown note', method: 'GET', path: '/notes/9', status: 404 },
      ],
      ...recipe,
    },
  );

export const terminal = () =>
  shown(
    'cli',
    'terminal',
    { 'sum.sh': '[ $# = 2 ] || { echo "Give two numbers" >&2; exit 2; }\necho $(($1 + $2))\n' },
    {
      title: 'Adding from the shell',
      instructions: 'Run ./sum with any two numbers.',
      build: ['install sum.sh sum'],
      commands: [
        { note: 'The usual case', command: './sum 1200 34' },
        { note: 'A number is missing', command: './sum 1', exitCode: 2 },
        { command: `printf '\\033[31m%s\\033[0m' '${MARKUP}'` },
      ],
    },
  );

export const throwawayUi = () =>
  shown(
    'lib',
    'throwaway-ui',
    { 'double.js': 'export const double = (n) => 2 * n;\n' },
    {
      files: [
        {
          path: 'index.html',
          content:
            '<!doctype html><form><input aria-label="n"></form><output></output><script type="module">' +
            "import { double } from './double.js'; const $ = (one) => document.querySelector(one);" +
            "$('form').onsubmit = () => (($('output').value = double($('input').value)), false);" +
            '</script>',
        },
      ],
      build: ['cp double.js echelon-preview/'],
    },
  );

export const slideshow = () =>
  shown(
    'docs',
    'slideshow',
    { 'notes.md': '# Notes\n' },
    {
      slides: [
        { title: 'Notes have a manual', text: 'It is short.', bullets: [MARKUP], code: '# Notes' },
        { title: 'What is left', table: { columns: ['Part', 'State'], rows: [['Index', 'none']] } },
      ],
    },
  );
