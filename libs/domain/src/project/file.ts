// The repository's own file. It has no key for the sandbox or for hosts: those are the operator's.
import * as z from 'zod';
import { EVERYTHING, normalisePath, pathProblem } from '../plan/ownership';
import { unique } from '../text';
import { problemsOf, withoutNul } from '../text-schemas';
import type { Project } from './project';
import { variableName } from './variables';

export const PROJECT_FILE = '.echelon.yml';

const MAX_ITEMS = 100;

const section = <Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> => {
  const keys = Object.keys(shape).join(', ');
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? `"${issue.keys.join('", "')}" is not a key here. Use ${keys}`
        : `Give it the keys ${keys}`,
  });
};

/** One item may stand for a list of one. An empty item, as when it is commented out, is none. */
const list = <Item>(item: z.ZodType<Item>): z.ZodType<Item[]> =>
  z.preprocess(
    (value) => [value].flat().filter((entry) => entry !== undefined),
    z.array(item).max(MAX_ITEMS, `List at most ${MAX_ITEMS}`),
  );

const text = (what: string): z.ZodString =>
  withoutNul(
    z
      .string(`Give ${what} as text, in quotes if it holds ": " or looks like a number or true`)
      .trim()
      .min(1, `It is empty. Give ${what}`)
      .max(4000, 'It is over 4000 characters. Shorten it, or move it to a script'),
  );

const command = text('a command');
const name = text('a name').regex(
  /^[a-z0-9][a-z0-9_-]{0,39}$/,
  'Use up to 40 lower-case letters, digits, dashes or underscores',
);
const path = text('a path')
  .superRefine((value, context) => {
    const problem = pathProblem(value);
    if (problem) context.addIssue({ code: 'custom', message: `"${value}" ${problem}` });
  })
  .transform(normalisePath)
  .refine((value) => value !== EVERYTHING, 'That is the whole repository. Name a part of it');

const check = z.preprocess(
  (value) => (typeof value === 'object' ? value : { run: value }),
  section({ run: command, resource: name.optional(), services: list(name).optional() }),
);

const service = section({
  start: command,
  ready: command,
  readySeconds: z.int().min(1).max(3600).default(60),
  variables: z
    .record(
      variableName,
      z
        .union([z.string(), z.number(), z.boolean()], 'Give it a value')
        .transform(String)
        .pipe(withoutNul(z.string())),
    )
    .default({}),
});

const fileSchema = section({
  setup: list(command).optional(),
  checks: list(check).optional(),
  services: z.record(name, service, 'Give each service under its name').default({}),
  protected: list(path).default([]),
  bring: section({
    files: list(path).default([]),
    variables: list(variableName).default([]),
  }).prefault({}),
}).superRefine(({ checks = [], services }, context) => {
  for (const [index, { services: needed = [] }] of checks.entries()) {
    for (const unknown of needed.filter((one) => !Object.hasOwn(services, one))) {
      const message = `"${unknown}" is not a service. Declare it under "services"`;
      context.addIssue({ code: 'custom', path: ['checks', index, 'services'], message });
    }
  }
});

export interface Declared {
  project: Project;
  bring: { files: string[]; variables: string[] };
}

/** Takes the file's parsed YAML. Each problem names its key and the fix. */
export function declaredIn(contents: unknown): Declared | { problems: string[] } {
  const parsed = fileSchema.safeParse(contents ?? {});
  if (!parsed.success) return { problems: problemsOf(parsed.error) };

  const { setup = null, checks, services, bring } = parsed.data;
  const needs = (checks ?? [])
    .map(({ run, resource = null, services = null }) => ({ command: run, resource, services }))
    .filter(({ resource, services }) => resource !== null || services !== null);
  return {
    project: {
      setup,
      checks: checks?.map(({ run }) => run) ?? null,
      resources: unique(needs.flatMap(({ resource }) => resource ?? [])),
      protected: unique(parsed.data.protected),
      needs,
      services: Object.entries(services).map(([key, rest]) => ({ name: key, ...rest })),
      brought: null,
    },
    bring: { files: unique(bring.files), variables: unique(bring.variables) },
  };
}
