import * as z from 'zod';
import { SHOWCASE_KINDS, type ShowcaseRequest } from '../plan/schema';
import { serverSchema } from './recipe';

/** A developer preview that has been built. It travels in events, so the rest is stored under its step. */
export interface Showcase {
  kind: ShowcaseRequest['kind'];
  stepId: string;
  commit: string;
  title: string;
  instructions: string;
}

/** The page that a showcase opens at. */
export const ENTRY_PAGE = 'index.html';

export const ARTIFACT_LIMITS = { files: 2000, fileMegabytes: 20, totalMegabytes: 50 };

export const launchSchema = z.object({
  commit: z.string(),
  build: z.array(z.string()),
  server: serverSchema.nullable(),
  output: z.string().nullable().describe('The folder to serve, if there is no server to start.'),
});
/** How to start an `app` or `api` on a person's own machine. */
export type Launch = z.infer<typeof launchSchema>;

/** An entry of the API's `previews`, which is its word for showcases. */
export const previewLinkSchema = z.object({
  nodeId: z.string(),
  version: z.int(),
  kind: z.enum(SHOWCASE_KINDS),
  source: z.enum(['gate', 'run']).describe('"run" is the slideshow that code builds of the run.'),
  title: z.string(),
  instructions: z.string(),
  commit: z.string().nullable().describe('What it shows. Null for the slideshow of the run.'),
  isCurrent: z.boolean().describe('False once the work that it shows is being changed.'),
  url: z.string().describe('It needs no token, so share it as you would the preview itself.'),
  expiresAt: z.iso.datetime(),
});
export type PreviewLink = z.infer<typeof previewLinkSchema>;
