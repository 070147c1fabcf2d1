import * as z from 'zod';
import { MAX_USD } from '../money';
import { scoringSchema } from '../score/scoring';
import { beatConfigSchema } from './beat';
import { githubSchema } from './github';
import { LIST_PRICES, type Price, priceSchema } from './prices';
import { limitsSchema } from './limits';
import { repositoriesSchema } from './repositories';
import { sandboxSchema } from './sandbox';
import { storageSchema } from './storage';
import { webhooksSchema } from './webhooks';
import { workersSchema } from './workers';

/** Each role's default rung, counted from the strongest tier. Shorter ladders use their last. */
const DEFAULT_RUNGS = {
  refine: 0,
  planRoot: 0,
  review: 0,
  planChunk: 1,
  decide: 1,
  execute: 2,
  poc: 2,
  showcase: 2,
  form: Infinity,
  preview: Infinity,
  research: Infinity,
  score: Infinity,
} as const;

export type Role = keyof typeof DEFAULT_RUNGS;
const ROLES = Object.keys(DEFAULT_RUNGS) as [Role, ...Role[]];

/** The queue suffix of steps that use no model, so no tier may take it as its label. */
export const PLAIN = 'plain';

const effortSchema = z.enum(['low', 'medium', 'high', 'xhigh', 'max']);
export type Effort = z.infer<typeof effortSchema>;

const tierSchema = z.strictObject({
  label: z
    .string()
    .regex(/^[A-Za-z0-9][\w-]{0,39}$/, 'Use up to 40 letters, digits, dashes or underscores')
    .refine((label) => label !== PLAIN, `"${PLAIN}" is reserved. Choose another label`),
  models: z.array(z.string().min(1)).min(1, 'List at least one model'),
  effort: effortSchema.optional(),
});

const DEFAULT_TIERS: z.infer<typeof tierSchema>[] = [
  { label: 'fable', models: ['claude-fable-5-2', 'claude-opus-5-6', 'claude-opus-5-5'] },
  { label: 'opus', models: ['claude-opus-5-6', 'claude-opus-5-5'] },
  { label: 'sonnet', models: ['claude-sonnet-5-6', 'claude-sonnet-5-5'] },
  { label: 'haiku', models: ['claude-haiku-5-5', 'claude-haiku-4-5'] },
];

const seconds = z.number().positive().max(86_400);
const usd = z.number().positive().max(MAX_USD);

const fileSchema = z.strictObject({
  tiers: z.array(tierSchema).min(1, 'List at least one tier').default(DEFAULT_TIERS),
  prices: z.record(z.string(), priceSchema).default({}),
  roles: z.partialRecord(z.enum(ROLES), z.string()).default({}),
  ceilings: z
    .strictObject({
      runUsd: usd.nullable().default(null),
      runMinutes: z.number().positive().nullable().default(null),
      dayUsd: usd.nullable().default(null),
    })
    .prefault({}),
  repositories: repositoriesSchema.prefault({}),
  limits: limitsSchema.prefault({}),
  github: githubSchema.prefault({}),
  sandbox: sandboxSchema.prefault({}),
  // Off unless it is given: a search has no ceiling, so it can take a run past its budget.
  webSearch: z
    .strictObject({
      maxUses: z.int().min(1).max(20).default(3),
      allowedDomains: z.array(z.string().min(1)).default([]),
    })
    .optional(),
  scoring: scoringSchema.prefault({}),
  storage: storageSchema.prefault({}),
  beat: beatConfigSchema.prefault({}),
  workers: workersSchema.prefault({}),
  webhooks: webhooksSchema.default([]),
  timeouts: z
    .strictObject({
      commandSeconds: seconds.default(600),
      checkSeconds: seconds.default(1800),
      streamIdleSeconds: seconds.default(300),
      callSeconds: seconds.default(1800),
    })
    .prefault({}),
});

type ConfigFile = z.infer<typeof fileSchema>;

export interface Model {
  id: string;
  price: Price;
}

export interface Tier {
  label: string;
  /** The failover chain, first choice first. */
  models: Model[];
  /** Left out, each model uses its own default. */
  effort?: Effort;
}

/** What a run needs to know of the tiers: their labels, strongest first, and who does what. */
export interface Ladder {
  tiers: string[];
  roles: Record<Role, string>;
  /** Of each tier's first model, for forecasts. */
  prices: Record<string, Price>;
}

export interface Config extends Omit<ConfigFile, 'tiers' | 'prices' | 'roles'> {
  tiers: Tier[];
  ladder: Ladder;
}

/** Parses the operator's config file. An empty object gives the defaults. */
export const configSchema = fileSchema.transform((file, context): Config => {
  const { prices: givenPrices, roles: givenRoles, ...sections } = file;
  const refuse = (path: PropertyKey[], message: string): never => {
    context.addIssue({ code: 'custom', path, message });
    return z.NEVER;
  };
  const labels = file.tiers.map((tier) => tier.label);
  const prices = new Map(Object.entries({ ...LIST_PRICES, ...givenPrices }));

  const tiers = file.tiers.map((tier, index): Tier => {
    if (labels.indexOf(tier.label) < index) {
      refuse(['tiers', index, 'label'], `"${tier.label}" is used twice. Give each tier its own`);
    }
    const models = tier.models.map((id, position) => ({
      id,
      price:
        prices.get(id) ??
        refuse(
          ['tiers', index, 'models', position],
          `"${id}" has no price. Add its input, output, cacheWrite and cacheRead under "prices"`,
        ),
    }));
    return { ...tier, models };
  });

  const tierOf = (role: Role): string => {
    const label = givenRoles[role] ?? labels[Math.min(DEFAULT_RUNGS[role], labels.length - 1)];
    return label !== undefined && labels.includes(label)
      ? label
      : refuse(['roles', role], `"${label}" is not a tier. Use one of ${labels.join(', ')}`);
  };
  const roles = Object.fromEntries(ROLES.map((role) => [role, tierOf(role)])) as Ladder['roles'];

  const firstPrices = tiers.flatMap(({ label, models: [first] }) =>
    first ? [[label, first.price] as const] : [],
  );
  const ladder = { tiers: labels, roles, prices: Object.fromEntries(firstPrices) };
  return { ...sections, tiers, ladder };
});
