// Webhooks as clients see them. The schemas are the API's description, and the source of these types.
import * as z from 'zod';
import { WEBHOOK_EVENTS, WEBHOOK_FORMATS } from '../config/webhooks';

const tallySchema = z.object({
  delivered: z.int(),
  pending: z.int(),
  failed: z.int().describe('Given up on.'),
  nextAttemptAt: z.string().nullable(),
});
export type DeliveryTally = z.infer<typeof tallySchema>;

const undeliveredSchema = z.object({
  id: z.string().describe('Its webhook-id header.'),
  endpoint: z.string(),
  runId: z.string(),
  type: z.enum(WEBHOOK_EVENTS),
  createdAt: z.string(),
  attempts: z.int(),
  error: z.string().nullable().describe("The last attempt's cause and fix."),
  nextAttemptAt: z.string().nullable().describe('Null once it has been given up on.'),
});
export type Undelivered = z.infer<typeof undeliveredSchema>;

export const webhooksViewSchema = z.object({
  endpoints: z.array(
    tallySchema.extend({
      name: z.string(),
      format: z.enum(WEBHOOK_FORMATS),
      events: z.array(z.enum(WEBHOOK_EVENTS)),
    }),
  ),
  undelivered: z.array(undeliveredSchema).describe('The latest 50, newest first.'),
});
export type WebhooksView = z.infer<typeof webhooksViewSchema>;

export const webhookTestSchema = z.object({
  delivered: z.boolean(),
  error: z.string().nullable().describe('The cause and the fix.'),
});
export type WebhookTest = z.infer<typeof webhookTestSchema>;

export const webhookRetrySchema = z.object({ retried: z.int() });
export type WebhookRetry = z.infer<typeof webhookRetrySchema>;
