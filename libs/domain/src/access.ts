// Who may do what.
import * as z from 'zod';

/** Each may do all that those before it may. */
const SCOPES = ['read', 'agent', 'full'] as const;
export type Scope = (typeof SCOPES)[number];

/** The name that ECHELON_TOKEN acts under. */
export const OPERATOR = 'operator';

const CAN: Record<Scope, string> = {
  read: 'is read-only',
  agent: 'can only read and submit runs',
  full: 'can do anything',
};

const scope = z.enum(SCOPES, `Choose from ${SCOPES.join(', ')}`);

export const identitySchema = z.object({ name: z.string(), scope });
export type Identity = z.infer<typeof identitySchema>;

export const meSchema = identitySchema.extend({
  origin: z.string().describe('What links start with: the public URL, if there is one.'),
  machine: z.string().describe("The same for processes that see the gateway's files."),
});
export type Me = z.infer<typeof meSchema>;

/** Null if it may. */
export function whyNot({ name, scope }: Identity, needed: Scope): string | null {
  if (SCOPES.indexOf(scope) >= SCOPES.indexOf(needed)) return null;
  const enough = SCOPES.slice(SCOPES.indexOf(needed)).join(' or ');
  return `The token "${name}" ${CAN[scope]}. To do this, use one whose scope is ${enough}.`;
}

export const tokenNameSchema = z
  .string('Give the name that its actions are recorded under')
  .regex(
    /^[a-z\d][\w.@-]{0,63}$/i,
    'Use up to 64 letters, digits and . _ @ -, with a letter or digit first',
  )
  .refine(
    (name) => name.toLowerCase() !== OPERATOR,
    'That is the name of ECHELON_TOKEN. Choose another',
  );

export const tokenRequestSchema = z.strictObject({ name: tokenNameSchema, scope });

export const tokenSchema = identitySchema.extend({
  createdAt: z.string(),
  createdBy: z.string(),
  revokedAt: z.string().nullable(),
  revokedBy: z.string().nullable(),
});
export type TokenView = z.infer<typeof tokenSchema>;

export const newTokenSchema = tokenSchema.extend({
  token: z.string().describe('It is shown this once, and only its hash is stored.'),
});
export type NewToken = z.infer<typeof newTokenSchema>;

export const sessionSchema = identitySchema.extend({
  token: z.string().describe('A bearer token for this session alone.'),
  expiresAt: z.string(),
});
export type Session = z.infer<typeof sessionSchema>;
