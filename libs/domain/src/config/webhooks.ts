import * as z from 'zod';
import { unique } from '../text';

export const WEBHOOK_EVENTS = [
  'run.needs_person',
  'run.succeeded',
  'run.failed',
  'run.cancelled',
] as const;

export const WEBHOOK_FORMATS = ['standard', 'slack'] as const;

const MAX_ENDPOINTS = 20;
const NAME_FIX = 'Use up to 40 lower-case letters, digits or dashes, with a letter first';

const inEnvironment = z
  .never('It is a secret, so it belongs in ECHELON_WEBHOOK_<NAME>_URL or _SECRET. Move it there')
  .optional();

const endpointSchema = z.strictObject({
  name: z.string(NAME_FIX).regex(/^[a-z][a-z\d-]{0,39}$/, NAME_FIX),
  format: z.enum(WEBHOOK_FORMATS).default('standard'),
  events: z
    .array(z.enum(WEBHOOK_EVENTS))
    .min(1, 'List at least one, or leave this out for all')
    .default([...WEBHOOK_EVENTS]),
  // A process that stops waits for an attempt under way, so this stays within its patience.
  timeoutSeconds: z.number().positive().max(20).default(15),
  url: inEnvironment,
  secret: inEnvironment,
});
export type EndpointConfig = z.infer<typeof endpointSchema>;

/** Every process reads the config, so addresses and secrets are in the gateway's environment. */
export const webhooksSchema = z
  .array(endpointSchema, 'Give a list, such as [{ name: team, format: slack }]')
  .max(MAX_ENDPOINTS, `Give at most ${MAX_ENDPOINTS} endpoints`)
  .refine(
    (endpoints) => unique(endpoints.map(({ name }) => name)).length === endpoints.length,
    'Give each endpoint a name of its own',
  );
