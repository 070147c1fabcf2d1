// Carries out a recipe. All that a showcase shows as having happened, happened here.
import {
  type ApiDescription,
  apiPage,
  clip,
  describeOpenApi,
  ENTRY_PAGE,
  type Launch,
  listSome,
  messageOf,
  type Recipe,
  type Recording,
  type Reply,
  SERVED_PAGE,
  serverPage,
  slidesPage,
  terminalPage,
} from '@echelon/domain';
import type { Artifact } from '@echelon/store';
import { parse } from 'yaml';
import type { Bench } from './bench';
import { BuildFailure } from './build-failure';
import { documentAt, driveServer, MAX_DOCUMENT_BYTES } from './drive-server';
import { collectSite, readText, writeThrowaway } from './files';

const MAX_REPLY_BYTES = 32 * 1024;

export interface Built {
  files: Artifact[];
  launch?: Launch;
}

/** Throws BuildFailure if the recipe or the work is at fault. The bench does the `setup`. */
export async function build(given: Recipe, setup: string[], bench: Bench): Promise<Built> {
  if (given.kind === 'slideshow') return { files: [entry(slidesPage(given.title, given.slides))] };
  if (given.kind === 'throwaway-ui') await writeThrowaway(bench.workspace.dir, given.files);
  for (const command of given.build) await bench.run(command);

  // It becomes part of the recipe, so that a person's own machine gets it too.
  const recipe = { ...given, build: [...setup, ...given.build] };
  switch (recipe.kind) {
    case 'app':
      return buildApp(recipe, bench);
    case 'terminal':
      return buildTerminal(recipe, bench);
    case 'api':
      return buildApi(recipe, bench);
    case 'throwaway-ui':
      return { files: await site(bench, recipe.output) };
  }
}

async function buildApp(recipe: Recipe<'app'>, bench: Bench): Promise<Built> {
  const { commit } = bench.workspace;
  const { server = null, output = null } = recipe;
  const launch = { commit, build: recipe.build, server, output };
  const files = output === null ? [] : await site(bench, output);
  if (!server) return { files, launch };

  const { page } = await driveServer(bench, server);
  if (output === null) files.push(entry(serverPage({ ...recipe, commit }, recipe.build, server)));
  const others = files.filter(({ path }) => path !== SERVED_PAGE);
  return { files: [...others, { path: SERVED_PAGE, bytes: Buffer.from(page.body) }], launch };
}

async function buildTerminal(recipe: Recipe<'terminal'>, bench: Bench): Promise<Built> {
  const recordings: Recording[] = [];
  for (const step of recipe.commands) {
    recordings.push({ ...step, output: await bench.run(step.command, step.exitCode) });
  }
  const { commit } = bench.workspace;
  return { files: [entry(terminalPage({ ...recipe, commit }, recipe.build, recordings))] };
}

async function buildApi(recipe: Recipe<'api'>, bench: Bench): Promise<Built> {
  const { server, calls, openapi, endpoints } = recipe;
  const { commit, dir } = bench.workspace;
  const { replies } = await driveServer(bench, server, [
    ...calls.map((call) => ({ ...call, maxBytes: MAX_REPLY_BYTES })),
    ...(openapi?.from === 'server' ? [documentAt(openapi.path)] : []),
  ]);

  const exchanges = calls.map((call, index) => ({ call, reply: expected(replies[index], call) }));
  let description: ApiDescription = { isOpenApi: false, operations: endpoints, schemas: [] };
  if (openapi) {
    const { from, path } = openapi;
    const text =
      from === 'file'
        ? await readText(dir, path, MAX_DOCUMENT_BYTES)
        : expected(replies.at(-1), { method: 'GET', path, status: 200 }).body;
    description = readOpenApi(text, path);
  }
  const page = apiPage(
    { ...recipe, commit },
    [...recipe.build, server.start],
    description,
    exchanges,
  );
  return { files: [entry(page)], launch: { commit, build: recipe.build, server, output: null } };
}

function expected(
  reply: Reply | undefined,
  { method, path, status }: { method: string; path: string; status: number },
): Reply {
  if (reply?.status === status) return reply;
  throw new BuildFailure(
    `${method} ${path} should answer ${status}, but answered ${reply?.status}: ${clip(reply?.body ?? '', 500)}`,
  );
}

function readOpenApi(text: string, path: string): ApiDescription {
  let description: ApiDescription;
  try {
    description = describeOpenApi(parse(text, { logLevel: 'error' }));
  } catch (error) {
    throw new BuildFailure(`"${path}" is not JSON or YAML: ${clip(messageOf(error), 500)}`);
  }
  if (description.operations.length > 0) return description;
  throw new BuildFailure(`"${path}" describes no routes. Name another, or list \`endpoints\`.`);
}

async function site(bench: Bench, folder: string): Promise<Artifact[]> {
  const { files, leftOut } = await collectSite(bench.workspace.dir, folder);
  if (leftOut.length > 0) {
    bench.note(`[left out, as they are not files inside ${folder}: ${listSome(leftOut, 20)}]`);
  }
  return files;
}

function entry(page: string): Artifact {
  return { path: ENTRY_PAGE, bytes: Buffer.from(page) };
}
