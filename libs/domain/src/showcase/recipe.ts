// What the agent of a showcase answers, and code then carries out. The descriptions are
// part of the prompt: models read them.
import * as z from 'zod';
import type { ShowcaseRequest } from '../plan/schema';
import { text, withoutNul } from '../text-schemas';
import { slideSchema } from './slide';

/** Where the files of a throwaway UI are written, from the repository root. */
export const THROWAWAY_FOLDER = 'echelon-preview';

export const HTTP_METHODS = ['GET', 'HEAD', 'POST', 'PUT', 'PATCH', 'DELETE', 'OPTIONS'] as const;

const command = withoutNul(text(2000));

const relativePath = text(300).refine(
  (path) => !/^\/|\0/.test(path) && !path.split('/').includes('..'),
  'Give a relative path, with no ".." in it',
);

const urlPath = z
  .string()
  .max(2000)
  .regex(/^\/[!-~]*$/, 'Start it with "/", and percent-encode spaces and non-ASCII characters');

const common = {
  title: text(100).describe('What the engineer will see, in a few words.'),
  instructions: text(2000).describe(
    'Plain text for the engineer: what to try, what should happen, and what this preview fakes ' +
      'or cannot show.',
  ),
};

const build = z
  .array(command)
  .max(10)
  .default([])
  .describe(
    'Shell commands that must exit 0. They run in order, each in a new shell at the root of a ' +
      "clean checkout with no ignored files, after the repository's setup. Install only what that does not.",
  );

const fault = text(4000)
  .optional()
  .describe(
    'Only if this recipe is right and fails because the work is broken: what is wrong and where, ' +
      "for the work's author. If the recipe then fails, the work is sent back to them.",
  );

export const serverSchema = z.object({
  start: command.describe(
    'Runs the server in the foreground, from the repository root, after `build`. $PORT is set: ' +
      'have it listen there if it can be told to, on localhost only.',
  ),
  port: z.int().min(1024).max(65_535).describe('The port that it listens on.'),
  path: urlPath.default('/').describe('A path that answers GET with 2xx once it is ready.'),
});
export type Server = z.infer<typeof serverSchema>;

const app = z
  .object({
    ...common,
    build,
    output: relativePath
      .optional()
      .describe('The folder of static files, with an index.html, that is there after `build`.'),
    server: serverSchema.optional().describe('For an app that needs one. `path` is its main page.'),
    fault,
  })
  .refine(({ output, server }) => output ?? server, 'Give output, server, or both');

const terminal = z.object({
  ...common,
  build,
  commands: z
    .array(
      z.object({
        note: text(300).optional().describe('What this command shows.'),
        command,
        exitCode: z.int().min(0).max(255).default(0).describe('The code that it should exit with.'),
      }),
    )
    .min(1)
    .max(20)
    .describe('Run in order after `build`, each in a new shell at the root, and recorded.'),
  fault,
});

const apiCallSchema = z.object({
  note: text(300).describe('What this call shows.'),
  method: z.enum(HTTP_METHODS),
  path: urlPath.describe('With its query, such as /items?limit=2.'),
  headers: z.record(z.string().max(100), z.string().max(2000)).default({}),
  body: z.string().max(20_000).optional().describe('Sent as it is. Set its content-type header.'),
  status: z.int().min(200).max(599).describe('The status that it should answer with.'),
});
export type ApiCall = z.infer<typeof apiCallSchema>;

const api = z.object({
  ...common,
  build,
  server: serverSchema,
  openapi: z
    .discriminatedUnion('from', [
      z.object({ from: z.literal('file'), path: relativePath }),
      z.object({ from: z.literal('server'), path: urlPath }),
    ])
    .optional()
    .describe("The project's own OpenAPI document, in JSON or YAML, if it has one."),
  endpoints: z
    .array(
      z.object({
        method: z.enum(HTTP_METHODS),
        path: text(300).describe('Such as /items/{id}.'),
        summary: text(500),
      }),
    )
    .max(100)
    .default([])
    .describe('Only if there is no OpenAPI document: the routes, as the code has them.'),
  calls: z
    .array(apiCallSchema)
    .min(1)
    .max(30)
    .describe('Made in order, to one freshly started server.'),
  fault,
});

const throwawayUi = z.object({
  ...common,
  files: z
    .array(z.object({ path: relativePath, content: z.string().max(200_000) }))
    .min(1)
    .max(20)
    .describe(
      `Written into the new folder ${THROWAWAY_FOLDER}/ before \`build\`. Paths start there.`,
    ),
  build,
  output: relativePath
    .default(THROWAWAY_FOLDER)
    .describe('The folder, from the repository root, with the index.html to show.'),
  fault,
});

const slideshow = z.object({ ...common, slides: z.array(slideSchema).min(1).max(20) });

export const RECIPES = { app, terminal, api, 'throwaway-ui': throwawayUi, slideshow };

type Kind = ShowcaseRequest['kind'];

export type Recipe<K extends Kind = Kind> = {
  [One in K]: { kind: One } & z.infer<(typeof RECIPES)[One]>;
}[K];

/** The plan has chosen the kind, so the model is not asked for it. */
export function recipeSchema(kind: Kind): z.ZodType<Recipe> {
  const schema: z.ZodType<object> = RECIPES[kind];
  return schema.transform((answer) => ({ ...answer, kind }) as Recipe);
}
